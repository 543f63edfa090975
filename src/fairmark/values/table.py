"""A data set, read from a file as people save them."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from fairmark.errors import StaffFault, suggestion
from fairmark.values.cells import (
    MISSING,
    as_number,
    is_number,
    is_numeric,
    refuse_misspelt_category,
    respell_numbers,
)
from fairmark.values.rows import Row, read_rows

if TYPE_CHECKING:
    from numpy.typing import NDArray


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
    numeric = [is_numeric(body, index, column, name) for index, column in enumerate(columns)]
    respell_numbers(body, numeric, name)
    for index in (index for index, flag in enumerate(numeric) if not flag):
        refuse_misspelt_category(body, index, name)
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
        return comment or (several and count == 1 and not is_number(row.cells[0]))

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
        return not any(map(is_number, first))
    below = list(zip(*rest, strict=True))
    # pandas numbers the columns of a frame that has no names.
    named = first if first[0] else first[1:]
    if len(named) > 1 and all(as_number(cell) == index for index, cell in enumerate(named)):
        recurs = all(top in column for top, column in zip(first, below, strict=True))
        if len(first) > 2 and not recurs:
            return True
        raise StaffFault(
            f"{name}:{rows[0].line}: {','.join(first)} could be a header or data. "
            "Say which with `header: true` or `header: false`."
        )
    over_numbers = [
        top
        for top, column in zip(first, below, strict=True)
        if 2 * sum(map(is_number, column[:200])) > len(column[:200])
    ]
    if over_numbers:
        words = [top for top in over_numbers if not is_number(top) and top.lower() not in MISSING]
        if 2 * len(words) >= len(over_numbers):
            return True
        if any(map(is_number, over_numbers)):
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
