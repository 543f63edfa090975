"""The list of a class, from a table of staff's own or from any grade sheet."""

import re
import unicodedata
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from pathlib import Path

from dateutil.parser import parse

from fairmark.errors import StaffFault, UsageError
from fairmark.intake.submission import Person
from fairmark.lms.layout import Layout, folded
from fairmark.lms.systems import offering
from fairmark.rubric.late import Extension, read_span
from fairmark.values.rows import Row, read_rows

HEADINGS = {
    "name": "name fullname student studentname",
    "first": "firstname first givenname forename",
    "last": "lastname last surname familyname",
    "student_id": "studentid sid studentnumber studentno idnumber sisuserid orgdefinedid id",
    "email": "email emailaddress",
    "username": "username login sisloginid userid netid",
    "group": "group team groupname",
    "partners": "partner partners",
    "extension": "extension extensions due deadline",
    "submitted": "submitted submittedat",
    "submission": "submission folder",
}
IDENTIFYING = {"name", "last", "student_id", "email", "username", "submission"}
OPTIONAL = {"student_id", "email", "group", "partners", "extension", "submitted"}
NOTHING = {"", "no", "none", "na", "nan", "null"}  # or everyone in "n/a" would be one group
TITLE_ROWS = 20


@dataclass(eq=False)
class Student:
    row: Row
    person: Person
    username: str = ""
    submission: str = ""  # staff's word on which submission is theirs
    group: str = ""
    partners: list[str] = field(default_factory=list)
    extension: Extension | None = None
    submitted_at: datetime | None = None

    def __str__(self) -> str:
        return label(self.person)


@dataclass(frozen=True)
class Roster:
    path: Path
    header: Row
    layout: Layout
    students: list[Student]


def label(person: Person) -> str:
    key = person.student_id or person.lms_id or person.email
    return f"{person.name} ({key})" if key not in ("", person.name) else person.name


def read_roster(path: Path) -> Roster:
    try:
        rows = read_rows(path.read_bytes(), str(path))
    except StaffFault as fault:
        raise UsageError(str(fault)) from None
    header, layout, fields = _find_header(path, rows)
    students = [_student(path, row, fields) for row in layout.students]
    lines: dict[tuple[str, str], int] = {}
    for student in students:
        for kind in ("student_id", "lms_id", "email"):
            key, line = getattr(student.person, kind), student.row.line
            if key and (first := lines.setdefault((kind, key), line)) != line:
                raise UsageError(f'{path}:{line}: "{key}" is on line {first} too. Keep one row.')
    return Roster(path, header, layout, students)


def _find_header(path: Path, rows: list[Row]) -> tuple[Row, Layout, dict[str, int]]:
    width = max((len(row.cells) for row in rows), default=0)
    for position, header in enumerate(rows[:TITLE_ROWS]):
        if (
            width > 1
            and sum(map(bool, header.cells)) == 1
            and rows[-1].cells[1:2] not in ([], [""])
        ):
            continue  # a title
        padded, *body = (
            Row(line, cells + [""] * (width - len(cells))) for line, cells in rows[position:]
        )
        layouts = (system.layout(padded, body) for system in offering("layout"))
        layout = next(filter(None, layouts), Layout("", body, [], {}))
        headings = {
            folded(cell): index
            for index, cell in enumerate(header.cells)
            if index not in layout.fields.values()
        }
        fields = dict(layout.fields)
        for kind, spellings in HEADINGS.items():
            if found := [headings[word] for word in spellings.split() if word in headings]:
                fields[kind] = found[0]
        if layout.system or fields.keys() & IDENTIFYING:
            _refuse_shifted_cells(path, header, body)
            return header, layout, fields
    raise UsageError(
        f"{path}: no column says who the students are. Head one name, id, email or username."
    )


def _refuse_shifted_cells(path: Path, header: Row, body: list[Row]) -> None:
    """A stray separator puts every later cell, an ID or a mark, under the wrong heading."""
    for line, cells in body:
        if any(cells[len(header.cells) :]):
            raise UsageError(
                f"{path}:{line}: this row has more cells than the header. "
                "Put quotation marks round any cell that holds a comma."
            )


def _student(path: Path, row: Row, fields: dict[str, int]) -> Student:
    cells = dict.fromkeys([*HEADINGS, "lms_id"], "")
    for kind, index in fields.items():
        cell = " ".join(unicodedata.normalize("NFKC", row.cells[index]).split())
        if kind in ("student_id", "lms_id", "partners"):
            cell = _identifier(cell, f"{path}:{row.line}")
        cells[kind] = "" if kind in OPTIONAL and folded(cell) in NOTHING else cell
    student_id = cells["student_id"]
    name = cells["name"] or f"{cells['first']} {cells['last']}".strip()
    name = name or cells["username"] or student_id or cells["email"] or cells["lms_id"]
    person = Person(name or cells["submission"], student_id, cells["email"], cells["lms_id"])
    partners = [partner.strip() for partner in re.split("[;&]", cells["partners"])]
    student = Student(row, person, cells["username"], cells["submission"], cells["group"])
    student.partners = list(filter(None, partners))
    try:
        student.extension = _extension(cells["extension"])
        student.submitted_at = _moment(cells["submitted"], time.min) if cells["submitted"] else None
    except (ValueError, OverflowError) as error:
        raise UsageError(f"{path}:{row.line}: {error}") from None
    return student


def _identifier(cell: str, place: str) -> str:
    """An ID that a spreadsheet has taken for a quantity, as it was."""
    if re.fullmatch(r"\d[.,]\d+E\+\d+", cell, re.IGNORECASE):
        raise UsageError(
            f'{place}: a spreadsheet has rounded the ID "{cell}". '
            "Format that column as text and save it again."
        )
    if re.fullmatch(r"\d{1,3}([,. ]\d{3})+", cell):
        return folded(cell)
    return re.sub(r"^(\d+)[.,]0+$", r"\1", cell)


def _extension(cell: str) -> Extension | None:
    if not cell:
        return None
    if re.fullmatch(r"\d{1,3}([.,]\d+)?", cell):
        return timedelta(days=float(cell.replace(",", ".")))
    try:
        return read_span(cell)
    except ValueError:
        return _moment(cell, time.max)


def _moment(cell: str, default: time) -> datetime:
    """A date in any spelling that has one meaning. `default` is its time if it gives none."""
    year_first = bool(re.match(r"\d{4}", cell))
    try:
        # What the cell leaves out is taken from the default, so two defaults show it up.
        one = parse(cell, default=datetime(2000, 1, 1, 0))
        other = parse(cell, default=datetime(2004, 3, 3, 1), dayfirst=not year_first)
    except (ValueError, ArithmeticError):
        raise ValueError(f'"{cell}" is not a date such as 2027-03-01 17:00.') from None
    if one.date() != other.date():
        raise ValueError(f'"{cell}" could mean two dates. Write it as 2027-03-01 17:00.')
    return one if one.hour == other.hour else datetime.combine(one, default)
