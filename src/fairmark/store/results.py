"""An assignment's automatic results from every run, and the files that earned them."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path

from fairmark.errors import UsageError, suggestion
from fairmark.intake.submission import Submission, digest
from fairmark.marks.result import CheckResult, Result
from fairmark.store.database import Store
from fairmark.store.records import Enrolled, Grading, Run, pack, unpack

_unpack_check = lru_cache(maxsize=128)(unpack)  # most of a class has the same few results


class Results:
    def __init__(self, store: Store, assignment: str) -> None:
        self.store = store
        self.assignment = assignment
        self._runs: dict[int, Run] = {}

    def start(self, run: Run) -> int:
        return self.store.insert("runs", self.assignment, pack(run))

    def run(self, number: int) -> Run:
        if number not in self._runs:
            record = self.store.value("SELECT record FROM runs WHERE id = ?", number)
            self._runs[number] = unpack(record)
        return self._runs[number]

    @cached_property
    def last_run(self) -> Run:
        query = "SELECT max(id) FROM runs WHERE assignment = ?"
        return self.run(self.store.value(query, self.assignment))

    def names(self) -> list[str]:
        return list(self.last_runs())

    def last_runs(self) -> dict[str, int]:
        """The run that last graded each submission, apart from those that were dropped."""
        rows = self.store.rows(
            "SELECT submission, run, record FROM gradings WHERE id IN"
            " (SELECT max(id) FROM gradings WHERE assignment = ? GROUP BY submission) ORDER BY 1",
            self.assignment,
        )
        return {name: run for name, run, record in rows if not unpack(record).dropped}

    def classes(self) -> dict[str, Path]:
        """The folder or export in which each submission was last seen among its class."""
        query = "SELECT id FROM runs WHERE assignment = ? ORDER BY id"
        sources: dict[str, Path] = {}
        for (number,) in self.store.rows(query, self.assignment):
            run = self.run(number)
            sources |= dict.fromkeys(run.members, Path(run.source))
        return {name: sources[name] for name in self.names() if name in sources} if sources else {}

    def drop(self, names: Iterable[str]) -> None:
        with self.store.transaction():
            for name in names:
                run, grading = self.grading(name)
                record = pack(replace(grading, dropped=True))
                self.store.insert("gradings", run, self.assignment, name, record)

    def latest(self, name: str) -> tuple[int, Grading] | None:
        """The last run that graded a submission, and what it found."""
        rows = self.store.rows(
            "SELECT run, record FROM gradings WHERE assignment = ? AND submission = ?"
            " ORDER BY id DESC LIMIT 1",
            *(self.assignment, name),
        )
        return (rows[0][0], unpack(rows[0][1])) if rows else None

    def grading(self, name: str) -> tuple[int, Grading]:
        """As `latest`, for a submission that must be there."""
        if found := self.latest(name):
            return found
        hint = suggestion(name, self.names())
        raise UsageError(f'{self.assignment} has no results for "{name}". {hint}')

    def checks(self, name: str) -> dict[str, CheckResult]:
        return {check: _unpack_check(record) for check, record in self._packed(name).items()}

    def history(self, name: str) -> list[tuple[int, Result]]:
        """A submission's result after each run that graded it, oldest first."""
        subject = (self.assignment, name)
        where = "WHERE assignment = ? AND submission = ? ORDER BY id"
        with self.store.transaction(write=False):
            gradings = self.store.rows(f"SELECT id, run, record FROM gradings {where}", *subject)
            rows = self.store.rows(f"SELECT name, since, record FROM checks {where}", *subject)
        history = []
        for number, run, packed in gradings:
            grading: Grading = unpack(packed)
            records = {check: record for check, since, record in rows if since <= number}
            checks = tuple(unpack(records[check]) for check in grading.checks)
            history.append(
                (run, Result(name, self.assignment, checks, grading.flags, grading.notes))
            )
        return history

    def file_names(self, name: str) -> list[str]:
        return list(self._file_digests(name))

    def file(self, name: str, file_name: str) -> bytes | None:
        content = self._file_digests(name).get(file_name)
        found: bytes | None = self.store.value(
            "SELECT content FROM contents WHERE digest = ?", content
        )
        return found

    def files(self, name: str) -> dict[str, bytes]:
        query = "SELECT content FROM contents WHERE digest = ?"
        return {
            file: self.store.value(query, key) for file, key in self._file_digests(name).items()
        }

    def packed_attempts(self, name: str) -> bytes:
        """Attempts by their fingerprints, or nothing."""
        query = "SELECT record FROM attempts WHERE assignment = ? AND submission = ?"
        return self.store.value(query, self.assignment, name) or b""

    def keep_attempts(self, name: str, record: bytes) -> None:
        self.store.rows("REPLACE INTO attempts VALUES (?, ?, ?)", self.assignment, name, record)

    def save(
        self,
        run: int,
        submission: Submission,
        result: Result,
        enrolled: Enrolled | None = None,
    ) -> None:
        """Make `result` the current one.

        A check that could not be graded this time keeps the result it had, marked stale.
        """
        with self.store.transaction():
            before = self._packed(submission.name)
            after = {check.id: pack(check) for check in result.checks}
            stale = {}
            for check in result.checks:
                failed = submission.unreadable or check.status == "error"
                differs = before.get(check.id, after[check.id]) != after[check.id]
                if failed and differs and unpack(before[check.id]).status != "error":
                    why = submission.unreadable or check.staff_feedback or check.feedback
                    stale[check.id] = f"The last regrade failed. {why}".strip()
                    after[check.id] = before[check.id]
            grading = Grading(
                files=self._keep_files(submission.files),
                checks=tuple(after),
                people=submission.people,
                submitted_at=submission.submitted_at,
                enrolled=enrolled,
                flags=result.flags,
                notes=result.notes,
                stale=stale,
            )
            if submission.unreadable and stale:
                grading = replace(grading, files=self.grading(submission.name)[1].files)
            subject = (self.assignment, submission.name)
            number = self.store.insert("gradings", run, *subject, pack(grading))
            differing = [c for c in {**before, **after} if before.get(c) != after.get(c)]
            for name in differing:
                if name in before:
                    self.store.rows(
                        "UPDATE checks SET until = ? WHERE assignment = ? AND submission = ?"
                        " AND until IS NULL AND name = ?",
                        *(number, *subject, name),
                    )
                if name in after:
                    self.store.insert("checks", *subject, name, number, None, after[name])

    def _packed(self, name: str) -> dict[str, bytes]:
        return dict(
            self.store.rows(
                "SELECT name, record FROM checks WHERE assignment = ? AND submission = ?"
                " AND until IS NULL",
                *(self.assignment, name),
            )
        )

    def _file_digests(self, name: str) -> dict[str, str]:
        files = self.grading(name)[1].files
        return dict(
            unpack(self.store.value("SELECT record FROM file_sets WHERE digest = ?", files))
        )

    def _keep_files(self, files: Mapping[str, bytes]) -> str:
        whole = digest(files)
        if not self.store.value("SELECT 1 FROM file_sets WHERE digest = ?", whole):
            keys = {name: hashlib.sha256(files[name]).hexdigest() for name in sorted(files)}
            for name, key in keys.items():
                self.store.rows("INSERT OR IGNORE INTO contents VALUES (?, ?)", key, files[name])
            self.store.rows("INSERT INTO file_sets VALUES (?, ?)", whole, pack(list(keys.items())))
        return whole
