"""What a table's cells mean: numbers in their several spellings, and categories."""

import re
import unicodedata
from collections import Counter

from fairmark.errors import StaffFault
from fairmark.values.rows import Row

MISSING = frozenset({"", "?", "na", "n/a", "nan", "null"})
PLAIN = re.compile(r"[-+]?((\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|inf(inity)?)", re.IGNORECASE | re.ASCII)
# The other spellings of a number, by their decimal mark.
SPELLINGS = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}([, ]\d{3})+(\.\d+)?"),
    ",": re.compile(r"[-+]?([1-9]\d{0,2}([. ]\d{3})+|\d+)(,\d+)?([eE][-+]?\d+)?"),
}
ACCOUNTANTS_MINUS = re.compile(r"\(([\d.]+)\)|([\d.,]+)-")
MOST_CATEGORIES = 20  # a column with more holds names or free text


def _folded(cell: str) -> str:
    """With ordinary digits, spaces and minus signs."""
    cell = unicodedata.normalize("NFKC", cell).replace("\N{MINUS SIGN}", "-")
    negative = ACCOUNTANTS_MINUS.fullmatch(cell)
    return f"-{negative[1] or negative[2]}" if negative else cell


def as_number(cell: str) -> float | None:
    plain = _folded(cell)
    return float(plain) if PLAIN.fullmatch(plain) else None


def is_number(cell: str) -> bool:
    if PLAIN.fullmatch(cell):
        return True
    return any(form.fullmatch(_folded(cell)) for form in (PLAIN, *SPELLINGS.values()))


def is_numeric(body: list[Row], index: int, column: str, name: str) -> bool:
    """A stray word among numbers is an error. Many, as in 2, 3, 4, more, make a column of text."""
    present = [row for row in body if row.cells[index].lower() not in MISSING]
    words = [row for row in present if not is_number(row.cells[index])]
    if words and len(words) <= max(1, len(present) // 20) and len(present) > 2:
        line, cells = words[0]
        raise StaffFault(
            f'{name}:{line}: "{cells[index]}" is not a number, unlike the rest of column '
            f'"{column}". Correct it, or leave the cell empty.'
        )
    return not words


def respell_numbers(body: list[Row], numeric: list[bool], name: str) -> None:
    """Rewrite 1.234,5 and the like as plain numbers. One decimal mark serves the whole file."""
    places = [(row, index) for row in body for index, flag in enumerate(numeric) if flag]
    unusual = [
        (row, index)
        for row, index in places
        if not PLAIN.fullmatch(row.cells[index]) and row.cells[index].lower() not in MISSING
    ]
    if not unusual:
        return
    readings = {
        mark: [_plain(row.cells[index], mark) for row, index in places] for mark in SPELLINGS
    }
    possible = [cells for cells in readings.values() if None not in cells]
    if not possible or possible[0] != possible[-1]:
        row, index = unusual[0]
        raise StaffFault(
            f'{name}:{row.line}: the decimal mark of "{row.cells[index]}" is unclear. '
            "Write every number with a decimal point and no thousands separator."
        )
    for (row, index), cell in zip(places, possible[0], strict=True):
        row.cells[index] = cell or ""


def _plain(cell: str, mark: str) -> str | None:
    """The cell as Python spells it, or None if it is no number under this decimal mark."""
    cell = _folded(cell)
    if SPELLINGS[mark].fullmatch(cell):
        return re.sub("[, ]" if mark == "." else "[. ]", "", cell).replace(",", ".")
    fits = PLAIN.fullmatch(cell) and (mark == "." or "." not in cell)
    return cell if fits or cell.lower() in MISSING else None


def refuse_misspelt_category(body: list[Row], index: int, name: str) -> None:
    """One "yes." among many "Yes" would quietly become a class of its own."""
    counts = Counter(row.cells[index] for row in body)
    if len(counts) > MOST_CATEGORIES:
        return
    usual: dict[str, str] = {}
    for cell, count in counts.most_common():
        twin = usual.setdefault(_folded(cell).casefold().rstrip("."), cell)
        if count == 1 < counts[twin] and len(cell) > 1:
            line = next(row.line for row in body if row.cells[index] == cell)
            raise StaffFault(f'{name}:{line}: "{cell}" is spelt "{twin}" in the other rows.')
