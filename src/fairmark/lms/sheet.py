"""Marks written into the instructor's own grade sheet. Every other byte stays as it was."""

import codecs
import csv
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from fairmark.errors import StaffFault, UsageError, suggestion
from fairmark.lms.layout import Column, folded
from fairmark.lms.matching import Index
from fairmark.lms.roster import Roster, Student
from fairmark.lms.totals import Total
from fairmark.marks.result import rounded
from fairmark.values.rows import SEPARATORS, read_rows


@dataclass
class Filled:
    content: bytes = b""
    count: int = 0
    remarks: dict[str, list[str | tuple[str, str]]] = field(default_factory=dict)  # by heading

    def remark(self, heading: str, who: object, what: str = "") -> None:
        self.remarks.setdefault(heading, []).append((str(who), what) if what else str(who))


def choose_column(sheet: Roster, asked: str | None, titles: Iterable[str]) -> Column:
    """The column that was asked for, the one named like the assignment, or the only one."""
    columns = sheet.layout.columns
    if not sheet.layout.system:
        raise UsageError(
            f"{sheet.path} is not a grade sheet of Canvas, Moodle, Blackboard or D2L. "
            "Download the sheet again, and keep its header."
        )
    if not columns:
        raise UsageError(
            f"{sheet.path} has no column that takes points. Create the assignment in "
            f"{sheet.layout.system}, marked in points, and download the sheet again."
        )
    wanted = set(map(folded, [asked] if asked else titles))
    named = [c for c in columns if wanted & {folded(c.title), folded(sheet.header.cells[c.index])}]
    if len(named) == 1 or (len(columns) == 1 and not asked):
        return (named or columns)[0]
    headings = [sheet.header.cells[column.index] for column in named or columns]
    raise UsageError(
        f"{sheet.path}: say which column to fill with --column. {suggestion(asked or '', headings)}"
    )


def fill(sheet: Roster, column: Column, totals: Iterable[Total], scale: bool) -> Filled:
    filled, cells = Filled(), {}
    claims = _claims(sheet, totals, filled)
    for student in sheet.students:
        total = next(iter(claims.get(student, [])), None)
        if total is None:
            filled.remark("Left as they were: no submission", student)
        elif len(claims[student]) > 1:
            names = ", ".join(one.submission for one in claims[student])
            filled.remark("Left as they were: more than one submission", student, names)
        elif student.row.cells[column.index].upper() in sheet.layout.kept:
            filled.remark("Left as they were: excused", student)
        elif total.score is None:
            filled.remark("Left as they were: not final", student, total.status)
        else:
            score = total.score * _factor(sheet, column, total.out_of, scale)
            if sheet.layout.refuses_excess and column.out_of and score > column.out_of:
                filled.remark("Lowered to the sheet's maximum", student, f"from {rounded(score)}")
                score = column.out_of
            cells[student.row.line] = str(rounded(score))
    if any(re.fullmatch(r"\d+,\d\d", cell) for one in sheet.students for cell in one.row.cells):
        cells = {line: cell.replace(".", ",") for line, cell in cells.items()}
    filled.content, filled.count = _with_cells(sheet, column.index, cells), len(cells)
    return filled


def _claims(sheet: Roster, totals: Iterable[Total], filled: Filled) -> dict[Student, list[Total]]:
    index = Index(sheet)
    claims: dict[Student, list[Total]] = {}
    for total in totals:
        students, doubts = index.owners(total.submission, total.people)
        for doubt in doubts:
            filled.remark("Not found in the sheet", doubt)
        for student in students:
            claims.setdefault(student, []).append(total)
    # Work that a later run of the same class no longer held has been replaced, as by a new group.
    for rivals in claims.values():
        newest = max(rivals, key=lambda total: total.run.started_at)
        for old in list(rivals):
            if (
                old is not newest
                and newest.run.members
                and old.submission not in newest.run.members
            ):
                rivals.remove(old)
                filled.remark(
                    "Replaced by a later run", f"{old.submission}, by {newest.submission}"
                )
    return claims


def _factor(sheet: Roster, column: Column, out_of: Fraction, scale: bool) -> Fraction:
    if not column.out_of or column.out_of == out_of:
        return Fraction(1)
    if not scale:
        raise UsageError(
            f'{sheet.path}: "{column.title}" is out of {rounded(column.out_of)}, but the rubric is '
            f"out of {rounded(out_of)}. Pass --scale to convert the marks, or change the column."
        )
    return column.out_of / out_of


def _with_cells(sheet: Roster, column: int, cells: Mapping[int, str]) -> bytes:
    """The file with one column's cell replaced in the rows that start on the given lines."""
    content = sheet.path.read_bytes()
    # Latin-1 gives back every byte, and shows the separators of all encodings but UTF-16.
    wide = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
    encoding = wide.get(content[:2], "latin-1")
    text = content.decode(encoding)
    starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text)), len(text)]
    heading = text[starts[sheet.header.line - 1] : starts[sheet.header.line]]
    separator = _separator(heading, sheet.header.cells)
    cell = re.compile(rf' *"(?:[^"]|"")*"|[^{separator}\r\n]*')
    pieces, copied = [], 0
    for line, new in sorted(cells.items()):
        start, short = starts[line - 1], 0
        for _ in range(column):
            start += len(next(cell.finditer(text, start))[0])
            start, short = (
                (start + 1, 0) if text.startswith(separator, start) else (start, short + 1)
            )
        old = next(cell.finditer(text, start))[0]
        quote = '"' * (old.lstrip().startswith('"') or separator in new)
        pieces += [text[copied:start], separator * short, quote, new, quote]
        copied = start + len(old)
    written = "".join([*pieces, text[copied:]]).encode(encoding)
    if not _reads_back(content, written, column, cells):
        raise UsageError(f"{sheet.path} is damaged, so marks could go astray. Download it again.")
    return written


def _reads_back(old: bytes, new: bytes, column: int, cells: Mapping[int, str]) -> bool:
    """Whether `new` has these cells, and no other change."""
    expected = read_rows(old, "")
    for line, row in expected:
        if line in cells:
            row += [""] * (column + 1 - len(row))
            row[column] = cells[line]
    try:
        return [row.cells for row in read_rows(new, "")] == [row.cells for row in expected]
    except StaffFault:
        return False


def _separator(line: str, cells: list[str]) -> str:
    """The one that cuts `line` into these cells. The line's other letters may be misdecoded."""

    def letters(cell: str) -> list[str]:
        return re.findall("[A-Za-z]", cell)

    def agreeing(separator: str) -> int:
        cut = next(csv.reader([line], delimiter=separator))
        return sum(letters(a) == letters(b) for a, b in zip(cut, cells, strict=False))

    return max(SEPARATORS, key=agreeing)
