"""Which students of a roster a submission belongs to. A doubtful match is no match."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from fairmark.errors import UsageError
from fairmark.intake.submission import Person
from fairmark.lms.entries import Entry
from fairmark.lms.layout import folded
from fairmark.lms.roster import Roster, Student
from fairmark.store.records import Enrolled


class Index:
    def __init__(self, roster: Roster) -> None:
        self._students: dict[tuple[str, str], list[Student]] = {}
        for student in roster.students:
            unlabelled = student.row.cells[2:] if roster.layout.translated else []
            for key in {*_keys(student), *(("group", folded(cell)) for cell in unlabelled)}:
                if key[1]:
                    self._students.setdefault(key, []).append(student)

    def owners(self, name: str, people: Sequence[Person]) -> tuple[list[Student], list[str]]:
        """The students behind a submission, and a sentence for each person who was not found."""
        if stated := self._students.get(("submission", name)):
            return stated, []
        # A team's number in Moodle is no participant's, so its name must be tried first.
        if len(people) == 1 and (team := self._students.get(("group", folded(people[0].name)))):
            return team, []
        found, doubts = [], []
        for person in people:
            candidates = self.candidates(person)
            if len(candidates) == 1:
                found += candidates
            elif candidates:
                doubts.append(f"{name} could be {' or '.join(map(str, candidates))}")
            else:
                doubts.append(name if len(people) == 1 else f"{person.name}, of {name}")
        return list(dict.fromkeys(found)), doubts

    def candidates(self, person: Person) -> list[Student]:
        login = person.lms_id.casefold()
        for key in (
            ("student_id", _number(person.student_id)),
            ("email", person.email.casefold()),
            ("lms_id", login),
            ("login", login),
        ):
            if students := self._students.get(key):
                return students
        # A folder may be named after anything that identifies its student.
        text = person.name.casefold()
        words = [_number(word) for word in re.findall(r"\d{5,}", text)]
        for key in (
            ("student_id", _number(text)),
            ("email", text),
            ("login", text),
            *(("student_id", word) for word in words),
            ("name", _name(text)),
            ("squashed", folded(text)),
        ):
            students = self._students.get(key, [])
            if possible := [one for one in students if not _differ(one, person)]:
                return possible
        return []


@dataclass
class Enrolment:
    entries: list[Entry] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)  # who handed in, but is not on the roster
    missing: list[str] = field(default_factory=list)  # who is on it, but handed in nothing
    repeated: list[str] = field(default_factory=list)  # who has more than one submission


def enrol(entries: Iterable[Entry], roster: Roster) -> Enrolment:
    """Give each entry its students' IDs, partners and extensions."""
    index, enrolment = Index(roster), Enrolment()
    teams = _teams(roster, index)
    owned = []
    handed_in: dict[Student, list[str]] = {}
    for entry in entries:
        students, doubts = index.owners(entry.name, entry.people)
        enrolment.unknown += doubts
        owned.append((entry, students, bool(doubts)))
        for student in students:
            handed_in.setdefault(student, []).append(entry.name)
    for entry, students, doubted in owned:
        team = list(dict.fromkeys(mate for student in students for mate in teams[student]))
        # Partners share a submission only when the team has no other.
        if all(handed_in.get(mate, [entry.name]) == [entry.name] for mate in team):
            students = list(dict.fromkeys(students + team))
            handed_in |= {student: [entry.name] for student in team}
        enrolment.entries.append(_enrolled(entry, students, team, doubted) if students else entry)
    enrolment.missing = [str(student) for student in roster.students if student not in handed_in]
    enrolment.repeated = [
        f"{student}: {', '.join(names)}" for student, names in handed_in.items() if len(names) > 1
    ]
    return enrolment


def _enrolled(entry: Entry, students: list[Student], team: list[Student], doubted: bool) -> Entry:
    people = [replace(one.person, lms_id=one.person.lms_id or one.username) for one in students]
    if len(entry.people) == 1 and folded(entry.people[0].name) != folded(students[0].group):
        people[0] = replace(people[0], lms_id=entry.people[0].lms_id or people[0].lms_id)
    extensions = tuple(student.extension for student in students if student.extension)
    times = [student.submitted_at for student in students if student.submitted_at]
    return replace(
        entry,
        people=entry.people if doubted else tuple(people),
        submitted_at=times[0] if times else entry.submitted_at,
        enrolled=Enrolled(extensions, min(map(str, team)) if len(team) > 1 else ""),
    )


def _teams(roster: Roster, index: Index) -> dict[Student, list[Student]]:
    groups: dict[object, list[Student]] = {}
    teams = {}
    for student in roster.students:
        teams[student] = groups.setdefault(folded(student.group) or student, [])
        teams[student].append(student)
    for student in roster.students:
        for written in student.partners:
            if len(found := index.candidates(Person(written))) != 1:
                count = "more than one student" if found else "nobody"
                raise UsageError(
                    f'{roster.path}:{student.row.line}: the partner "{written}" is {count} on this '
                    "roster. Give their ID, with a semicolon between partners."
                )
            merged = list(dict.fromkeys(teams[student] + teams[found[0]]))
            teams |= dict.fromkeys(merged, merged)
    return teams


def _keys(student: Student) -> list[tuple[str, str]]:
    person = student.person
    last, comma, first = person.name.partition(",")
    words = [first, last] if comma else person.name.split()
    logins = [student.username, student.username.partition("@")[0], person.email.partition("@")[0]]
    if _is_login(person.lms_id):
        logins.append(person.lms_id)
    return [
        ("submission", student.submission),
        ("group", folded(student.group)),
        ("student_id", _number(person.student_id)),
        ("email", person.email.casefold()),
        ("lms_id", person.lms_id.casefold()),
        ("name", _name(person.name)),
        *(("login", login.casefold()) for login in logins),
        # Canvas runs the family name and the given names together.
        *(("squashed", folded("".join(words[cut:] + words[:cut]))) for cut in range(len(words))),
    ]


def _name(text: str) -> str:
    return " ".join(sorted(filter(None, map(folded, re.split(r"[\s,_.-]+", text)))))


def _number(text: str) -> str:
    return text.casefold().lstrip("0")  # spreadsheets drop leading zeros


def _differ(student: Student, other: Person) -> bool:
    """Whether identifiers, none of which matched, show that two namesakes are not one person."""
    one = student.person
    ids = (_number(one.student_id), _number(other.student_id))
    numbered = one.lms_id.isdigit() and other.lms_id.isdigit()
    has_login = student.username or _is_login(one.lms_id)
    return bool(
        (all(ids) and ids[0] != ids[1])
        or (numbered and one.lms_id != other.lms_id)
        or (has_login and _is_login(other.lms_id))
    )


def _is_login(lms_id: str) -> bool:
    return bool(lms_id) and not lms_id.isdigit()  # Canvas's and Moodle's numbers are nobody's
