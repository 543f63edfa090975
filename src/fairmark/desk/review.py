"""The pages that look over a class: progress, the queue, students and history."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from itertools import groupby

from flask import Response, abort, redirect, request
from flask.typing import ResponseReturnValue

from fairmark.desk.roll import Student, needs_person, sameness, token_of
from fairmark.desk.visit import Visit
from fairmark.lms.totals import Total, by_question
from fairmark.store.current import Mark, current_marks
from fairmark.store.marking import Change
from fairmark.store.staff_files import staff_files

HISTORY_LENGTH = 2_000  # changes; marking identical answers together makes one for each


@dataclass(frozen=True)
class Waiting:
    """Students who await a person for one reason."""

    checks: list[str]
    reason: str
    students: list[Student]


def questions(visit: Visit) -> ResponseReturnValue:
    rows = []
    for id_, check in visit.rubric.checks.items():
        marks = [student.marks.checks[id_] for student in visit.answering(id_)]
        scores = [mark.result.score or 0 for mark in marks if not needs_person(mark)]
        if marks:
            mean = sum(scores) / len(scores) if scores else None
            rows.append((id_, check, len(scores), len(marks), mean))
    files = staff_files(visit.desk.course, visit.name)
    everyone = [student.marks for student in visit.students.values()]
    current = [marks for marks in everyone if marks.run.staff_files == files]
    return visit.page(
        "questions.html",
        by_hand=[row for row in rows if row[1].is_manual],
        automatic=[row for row in rows if not row[1].is_manual],
        final=sum(marks.settled for marks in current),
        outdated=len(everyone) - len(current),
        queued=sum(map(len, _waiting(visit).values())) + sum(len(m.open_flags) for m in everyone),
    )


def queue(visit: Visit) -> ResponseReturnValue:
    flagged = [student for student in visit.students.values() if student.marks.open_flags]
    return visit.page("queue.html", waiting=_waiting(visit), flagged=flagged, token_of=token_of)


def _waiting(visit: Visit) -> dict[str, list[Waiting]]:
    """By heading. Ordinary manual marking is not here, but among the questions."""
    entries: dict[str, dict[Hashable, Waiting]] = defaultdict(dict)
    for student in visit.students.values():
        for check, mark in student.marks.checks.items():
            if needs_person(mark) and (heading := _heading(visit, mark)):
                causes = (o.detail or o.advice for o in mark.result.outcomes if o.state != "judged")
                why = "\n".join(dict.fromkeys(causes)) or mark.result.staff_feedback
                why = why if mark.result.score is None else mark.stale
                key = check, why, sameness(mark, visit.rubric)
                entry = Waiting([check], visit.veiled(why, student), [])
                entries[heading].setdefault(key, entry).students.append(student)
    return {
        heading: _merged(entries[heading].values()) for heading in sorted(entries, reverse=True)
    }


def _merged(entries: Iterable[Waiting]) -> list[Waiting]:
    """A cause that hits the same students on many checks, as an unreadable zip does, is one row."""
    rows: dict[Hashable, Waiting] = {}
    for entry in entries:
        key = entry.reason, *(student.id for student in entry.students)
        if rows.setdefault(key, entry) is not entry:
            rows[key].checks.extend(entry.checks)
    return sorted(rows.values(), key=lambda row: -len(row.students))


def _heading(visit: Visit, mark: Mark) -> str:
    if mark.needs_confirming:
        return "Marks to confirm, as something has changed"
    if mark.result.status != "pending":
        return "Errors, which are never zeros"
    return "" if visit.rubric.is_manual(mark.result.id) else "Answers that could not be judged"


def review_flag(visit: Visit, id_: str, flag: str) -> ResponseReturnValue:
    marks = visit.student(id_).marks
    for text in marks.open_flags:
        if token_of(text) == flag:
            visit.marking.review_flag(marks.name, text, visit.who)
    return _back(visit, "queue")


def _back(visit: Visit, otherwise: str) -> ResponseReturnValue:
    is_ours = (request.referrer or "").startswith(request.root_url)
    return redirect(request.referrer if is_ours else visit.url(otherwise), 303)


def students(visit: Visit) -> ResponseReturnValue:
    return visit.page("students.html")


def student(visit: Visit, id_: str) -> ResponseReturnValue:
    found, results = visit.student(id_), visit.marking.results
    gradings = [(results.run(run), result) for run, result in results.history(found.marks.name)]
    return visit.page(
        "student.html",
        student=found,
        gradings=gradings[::-1],
        token_of=token_of,
        **_history(visit, visit.marking.history(found.marks.name, HISTORY_LENGTH)),
    )


def history(visit: Visit) -> ResponseReturnValue:
    return visit.page(
        "history.html", **_history(visit, visit.marking.history(limit=HISTORY_LENGTH))
    )


def _history(visit: Visit, changes: list[Change]) -> dict[str, object]:
    by_name = {student.marks.name: student for student in visit.students.values()}
    changes = [c for c in changes if c.kind == "item" or c.submission in by_name]  # not dropped
    latest = {(c.kind, c.submission, c.name): c.action for c in reversed(changes)}
    items = reversed(visit.marking.history("", limit=-1))
    return {
        "actions": [list(group) for _, group in groupby(changes, lambda change: change.action)],
        "in_force": set(latest.values()),
        "by_name": by_name,
        "items": {change.name: change.value for change in items if change.value},
    }


def undo(visit: Visit, action: int) -> ResponseReturnValue:
    """Then show the mark that was put back, so that no undo goes unseen."""
    if action >= 2**63:
        abort(404)
    with visit.marking.store.transaction():
        visit.marking.undo(action, visit.who)
        change = visit.marking.history(limit=1)[0]
    student = visit.students.get(token_of(visit.name, change.submission))
    if change.kind == "mark" and student and change.name in student.marks.checks:
        tab = request.args.get("tab")
        return redirect(visit.url("mark", id_=student.id, check=change.name, tab=tab), 303)
    return _back(visit, "history")


def export(visit: Visit) -> ResponseReturnValue:
    files = staff_files(visit.desk.course, visit.name)
    everyone = current_marks(visit.marking.store, visit.name, staff_files=files)
    sheet = by_question([Total.of(marks) for marks in everyone]).encode("utf-8-sig")
    return Response(sheet, mimetype="text/csv", headers={"Content-Disposition": "attachment"})
