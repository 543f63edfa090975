"""A data set, read from a file as people save them."""

import csv
import io
import math
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from fairmark.errors import StaffFault, suggestion
from fairmark.values.rows import Row, read_rows

if TYPE_CHECKING:
    from numpy.typing import NDArray

MISSING = frozenset({"", "?", "na", "n/a", "nan", "null"})
PLAIN = re.compile(r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf(inity)?)", re.IGNORECASE | re.ASCII)
# The other spellings of a number, by their decimal mark.
SPELLINGS = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}([, ]\d{3})+(\.\d+)?"),
    ",": re.compile(r"[-+]?([1-9]\d{0,2}([. ]\d{3})+|\d+)(,\d+)?([eE][-+]?\d+)?"),
}


@dataclass(frozen=True)
class Table:
    name: str
    columns: list[str]  # "0", "1", ... where the file has no header
    rows: list[list[str]]
    numeric: list[bool]
    has_header: bool
    label: int | None = None

    @property
    def X(self) -> "NDArray[Any]":
        """Every column but the label: floats, text, or objects where there are both."""
        return self._features.copy()

    @property
    def y(self) -> "NDArray[Any]":
        """The label column. Whole numbers are integers, however the file spells them."""
        import numpy as np

        if self.label is None:
            raise StaffFault(f"{self.name}: .y needs the data entry to name its `label` column.")
        values = self._column(self.label)
        if self.numeric[self.label] and all(v.is_integer() and abs(v) < 2**53 for v in values):
            return np.array(values, dtype=np.int64)
        return np.array(values)

    def as_csv(self) -> bytes:
        text = io.StringIO()
        header = [self.columns] if self.has_header else []
        csv.writer(text, lineterminator="\n").writerows(header + self.rows)
        return text.getvalue().encode()

    @cached_property
    def _features(self) -> "NDArray[Any]":
        import numpy as np

        kept = [index for index in range(len(self.columns)) if index != self.label]
        mixed = len({self.numeric[index] for index in kept}) > 1
        columns = np.array([self._column(index) for index in kept], dtype=object if mixed else None)
        return columns.reshape(len(kept), len(self.rows)).T

    def _column(self, index: int) -> list[Any]:
        cells = [row[index] for row in self.rows]
        if not self.numeric[index]:
            return cells
        return [math.nan if cell.lower() in MISSING else float(cell) for cell in cells]


def read_table(
    content: bytes, name: str, header: bool | None = None, label: str | int | None = None
) -> Table:
    """`header` is worked out from the cells unless given. `label` is a column's name or index."""
    rows = _rectangle(read_rows(content, name), name)
    has_header = _starts_with_header(rows, name) if header is None else header
    body = rows[1:] if has_header else rows
    if not body:
        raise StaffFault(f"{name}:{rows[0].line}: there is a header but no data.")
    columns = _names(rows, name) if has_header else list(map(str, range(len(rows[0].cells))))
    firsts = [row.cells[0].lower().rstrip(":") for row in body]
    if firsts[-1] in ("total", "totals", "grand total") and firsts.count(firsts[-1]) == 1:
        raise StaffFault(f"{name}:{body[-1].line}: this looks like a row of totals. Delete it.")
    numeric = [_is_numeric(body, index, column, name) for index, column in enumerate(columns)]
    _respell_numbers(body, numeric, name)
    target = None if label is None else _label_index(label, columns, name)
    if target is not None:
        for line, cells in body:
            if cells[target].lower() in (MISSING if numeric[target] else {""}):
                raise StaffFault(f'{name}:{line}: the label "{columns[target]}" is missing.')
    return Table(name, columns, [row.cells for row in body], numeric, has_header, target)


def _rectangle(rows: list[Row], name: str) -> list[Row]:
    """The table itself, without titles above it or empty columns beside it."""
    if not rows:
        raise StaffFault(f"{name}:1: the file is empty.")
    filled = [max(i for i, cell in enumerate(row.cells, 1) if cell) for row in rows]
    widths = Counter(len(row.cells) for row in rows)
    usual = max(widths, key=lambda width: (width > 1, widths[width]))

    several = max(filled) > 1

    def is_title(row: Row, count: int) -> bool:
        comment = row.cells[0].startswith("#") and len(row.cells) != usual
        return comment or (several and count == 1 and not _is_number(row.cells[0]))

    start = next(i for i, row in enumerate(rows) if not is_title(row, filled[i]))
    width = min(usual, max(filled[start:]))
    for row, count in zip(rows[start:], filled[start:], strict=True):
        if count > width or len(row.cells) < width:
            raise StaffFault(
                f"{name}:{row.line}: this row has {len(row.cells)} cells; the others have {width}."
            )
    return [Row(line, cells[:width]) for line, cells in rows[start:]]


def _starts_with_header(rows: list[Row], name: str) -> bool:
    first, *rest = (row.cells for row in rows)
    if not rest:
        return not any(map(_is_number, first))
    below = list(zip(*rest, strict=True))
    # pandas numbers the columns of a frame that has no names.
    numbered = [cell for cell in first if cell] == list(
        map(str, range(len(first) - (not first[0])))
    )
    if numbered and len(first) > 1:
        if not all(top in column for top, column in zip(first, below, strict=True)):
            return True
        raise StaffFault(
            f"{name}:{rows[0].line}: {','.join(first)} could be a header or data. "
            "Say which with `header: true` or `header: false`."
        )
    over_numbers = [
        top
        for top, column in zip(first, below, strict=True)
        if 2 * sum(map(_is_number, column[:200])) > len(column[:200])
    ]
    if over_numbers:
        words = [top for top in over_numbers if not _is_number(top) and top.lower() not in MISSING]
        if 2 * len(words) >= len(over_numbers):
            return True
        if any(map(_is_number, over_numbers)):
            return False
    return not any(top in column for top, column in zip(first, below, strict=True))


def _names(rows: list[Row], name: str) -> list[str]:
    line, columns = rows[0]
    if not columns[0] and all(row.cells[0].isdigit() for row in rows[1:]):
        for row in rows:  # pandas' unnamed index is no feature
            del row.cells[0]
    seen: set[str] = set()
    for number, column in enumerate(columns, 1):
        if not column or column in seen:
            cause = f'repeats the name "{column}"' if column else "has no name"
            raise StaffFault(
                f"{name}:{line}: column {number} {cause}. The header is one row of distinct names."
            )
        seen.add(column)
    return columns


def _folded(cell: str) -> str:
    """With ordinary digits, spaces and minus signs."""
    return unicodedata.normalize("NFKC", cell).replace("\N{MINUS SIGN}", "-")


def _is_number(cell: str) -> bool:
    if PLAIN.fullmatch(cell):
        return True
    return any(form.fullmatch(_folded(cell)) for form in (PLAIN, *SPELLINGS.values()))


def _is_numeric(body: list[Row], index: int, column: str, name: str) -> bool:
    """A stray word among numbers is an error. Many, as in 2, 3, 4, more, make a column of text."""
    present = [row for row in body if row.cells[index].lower() not in MISSING]
    words = [row for row in present if not _is_number(row.cells[index])]
    if words and len(words) <= max(1, len(present) // 20) and len(present) > 2:
        line, cells = words[0]
        raise StaffFault(
            f'{name}:{line}: "{cells[index]}" is not a number, unlike the rest of column '
            f'"{column}". Correct it, or leave the cell empty.'
        )
    return not words


def _respell_numbers(body: list[Row], numeric: list[bool], name: str) -> None:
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


def _label_index(label: str | int, columns: list[str], name: str) -> int:
    if isinstance(label, int):
        if not -len(columns) <= label < len(columns):
            raise StaffFault(f"{name}:1: there is no column {label} among {len(columns)}, from 0.")
        return label % len(columns)
    folded = [column.casefold() for column in columns]
    if label in columns:
        return columns.index(label)
    if label.casefold() in folded:
        return folded.index(label.casefold())
    raise StaffFault(f'{name}:1: there is no column "{label}". {suggestion(label, columns)}')
