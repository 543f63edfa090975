"""Recognising a class in a folder or zip, and reading its submissions one at a time."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path, PurePosixPath

from fairmark.intake.files import Tree, Unreadable, gather, open_tree
from fairmark.intake.match import Work, arrange
from fairmark.intake.names import candidates, is_pattern
from fairmark.intake.sources import imports
from fairmark.intake.submission import Person, Submission
from fairmark.lms.entries import Entry, Paths, Upload, entries_of
from fairmark.lms.layout import folded
from fairmark.lms.systems import canvas, offering

# What one student calls the parts of their own work.
PARTS = {
    *("src", "source", "code", "lib", "test", "tests", "data", "report", "docs", "figures"),
    *("notebooks", "old", "new", "final", "backup", "draft", "drafts", "starter", "handout"),
}
# Two digits at most, so that an ID such as v00123 stays a student.
NUMBERED_PART = re.compile(r"(v|ver|version|attempt|try|draft|part|q|task)[ _-]?\d{1,2}")


@dataclass(frozen=True)
class Class:
    tree: Tree
    system: str  # empty for a folder of students
    entries: list[Entry]
    unmatched: list[str]  # what belongs to nobody

    def read(self, entry: Entry) -> Submission:
        """The latest attempt."""
        submission = Submission(entry.name, {}, entry.people, entry.submitted_at, entry.flags)
        try:
            return replace(submission, files=gather(self.tree, entry.attempts[0]))
        except Unreadable as error:
            return replace(submission, unreadable=str(error))

    def completed(
        self,
        entry: Entry,
        latest: Submission,
        submit: Sequence[str],
        arranged: Callable[[Mapping[str, bytes]], Work],
    ) -> Submission:
        """With what the latest attempt needs but lacks, such as code sent before the report."""
        files, flags = dict(latest.files), list(latest.flags)
        for paths in () if latest.unreadable else entry.attempts[1:]:
            try:
                before = arranged(gather(self.tree, paths))
            except Unreadable as error:
                flags.append(f"An earlier attempt was not read. {error}")
                continue
            work, earlier = arranged(files), before.files
            lacking = [*work.missing, *_helpers_mistaken_for(work, before)]
            taken = [name for wanted in lacking for name in candidates(earlier, wanted)]
            code = b" ".join([*work.files.values(), *(earlier[name] for name in taken)])
            taken += [
                name
                for name in earlier.keys() - {*work.files, *submit}
                if name.endswith(".py")
                and name.removesuffix(".py").encode(errors="replace") in code
            ]
            files |= {name: earlier[name] for name in taken}
            flags += [f"{name} is from an earlier attempt." for name in sorted(taken)]
        return replace(latest, files=files, flags=tuple(flags))


def _helpers_mistaken_for(work: Work, before: Work) -> list[str]:
    """The files asked for whose stand-in was, in an earlier attempt, a module that they import."""
    now, then = (
        {wanted: PurePosixPath(origin).name for wanted, origin in one.origins.items()}
        for one in (work, before)
    )
    return [
        wanted
        for wanted, origin in now.items()
        if origin in before.files and then.get(wanted, origin) != origin != wanted
        if imports(before.files[wanted], origin)
    ]


def find_class(path: Path, submits: Collection[Sequence[str]]) -> Class | None:
    """The class at `path`, or None for one student's work. `submits` is each rubric's `submit`."""
    if path.is_file() and path.suffix.lower() != ".zip":
        return None
    tree = open_tree(path)
    paths: Paths = {name: name for name in tree.names}
    folder, prefix = path.resolve().stem, ""
    while paths:
        tops = {name.partition("/")[0] for name in paths}
        gathers = "submissions" in folded(folder)
        for system in offering("uploads"):
            uploads = list(system.uploads(tree, paths))
            owners = {upload.owner for upload in uploads} - {""}
            claimed = {upload.path.removeprefix(prefix).partition("/")[0] for upload in uploads}
            # One student's own files can look like Canvas's: plot_1_2_loss.png.
            doubtful = system is canvas and (
                (len(owners) < 2 and not gathers) or (len(owners) < 5 and _at_top(paths, submits))
            )
            if owners and 2 * len(claimed) > len(tops) and not doubtful:
                return _class(tree, system.TITLE, uploads)
        if _holds_students(tree, paths, submits, gathers):
            found = _class(tree, "", list(_student_uploads(paths, submits)))
            if path.is_dir():
                inside = (child for child in (path / prefix).iterdir() if child.name[0] not in "._")
                empty = (child for child in inside if child.is_dir() and child.name not in tops)
                found.unmatched.extend(f"{c.name}/ (empty)" for c in empty if not c.is_symlink())
            return found
        if len(tops) > 1 or tops & paths.keys():
            break
        folder = tops.pop()
        prefix += f"{folder}/"
        paths = {name.removeprefix(prefix): name for name in tree.names}
    return None


def _class(tree: Tree, system: str, uploads: list[Upload]) -> Class:
    claimed = {upload.path for upload in uploads}
    unmatched = [name for name in tree.names if name not in claimed]
    unmatched += [f"{name} (a link, or outside the folder)" for name in tree.refused]
    return Class(tree, system, entries_of(uploads), unmatched)


def _at_top(paths: Paths, submits: Collection[Sequence[str]]) -> bool:
    loose = [name for name in paths if "/" not in name]
    return any(candidates(loose, wanted) for wanted in chain(*submits) if not is_pattern(wanted))


def _children(paths: Paths) -> dict[str, dict[str, str]]:
    """The folders and zips at the top, each with its files."""
    children: dict[str, dict[str, str]] = {}
    for name, path in paths.items():
        top, _, rest = name.partition("/")
        if rest or top.lower().endswith(".zip"):
            children.setdefault(top, {})[rest or top] = path
    return children


def _holds_students(
    tree: Tree, paths: Paths, submits: Collection[Sequence[str]], gathers: bool
) -> bool:
    """Whether the folders here hold rival pieces of work, and not parts of one."""
    at_top = _at_top(paths, submits)
    children = {top: inner for top, inner in _children(paths).items() if not _is_part(top)}
    if gathers and not at_top and (children or len(paths) > 1):
        return True
    if len(children) < 2:
        return False
    holders, held = 0, Counter[str]()
    for inner in children.values():
        try:
            files = dict.fromkeys(gather(tree, inner), b"")
        except Unreadable:
            continue
        found = {wanted for wanted in chain(*submits) if candidates(files, wanted)}
        found = found or {
            wanted
            for submit in submits
            for wanted in set(submit) - set(arrange(files, submit, ()).missing)
        }
        holders += bool(found)
        held.update(found)
        parts_of_one = any(held.keys() <= set(submit) for submit in submits)
        if holders > 1 + at_top and (max(held.values()) > 1 or not parts_of_one):
            return True
    return False


def _student_uploads(paths: Paths, submits: Collection[Sequence[str]]) -> Iterator[Upload]:
    children = _children(paths)
    wanted = [name for name in chain(*submits) if not is_pattern(name)]
    kinds = (".ipynb", *(PurePosixPath(name).suffix for name in wanted))
    for name, path in paths.items():  # such as alice.py
        loose = "/" not in name and name.lower().endswith(kinds)
        if loose and not any(candidates([name], one) for one in wanted):
            children.setdefault(name, {name: path})
    stems = {top: PurePosixPath(top).stem if top in paths else top for top in children}
    namesakes = Counter(stems.values())
    for top, inner in children.items():
        stem = stems[top]
        person = Person(stem, student_id=stem if stem.isdigit() else "")
        for file, path in inner.items():
            yield Upload(path, stem if namesakes[stem] == 1 else top, file, (person,))


def _is_part(name: str) -> bool:
    stem = name.lower().removesuffix(".zip")
    return stem in PARTS or bool(NUMBERED_PART.fullmatch(stem))
