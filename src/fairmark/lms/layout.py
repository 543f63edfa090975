"""Where a grade sheet keeps its students and its marks."""

import re
import unicodedata
from dataclasses import dataclass
from fractions import Fraction

from fairmark.values.rows import Row


@dataclass(frozen=True)
class Column:
    index: int
    title: str
    out_of: Fraction | None


@dataclass(frozen=True)
class Layout:
    system: str  # empty for a plain roster
    students: list[Row]
    columns: list[Column]  # those that take marks
    fields: dict[str, int]  # the columns whose meaning is particular to this system
    kept: tuple[str, ...] = ()  # cells that excuse a student, in capitals
    refuses_excess: bool = False  # whether the import skips a mark above the maximum
    translated: bool = False  # whether any column past the names might be the group


def folded(text: str) -> str:
    """Without case, accents, spaces and punctuation, which exports keep or drop as they like."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


def number(cell: str) -> Fraction | None:
    """The last comma or point is the decimal mark, as in Canvas."""
    if not re.fullmatch(r"\d[\d.,]{0,30}", cell):
        return None
    return Fraction(re.sub(r"[.,](?=.*[.,])", "", cell).replace(",", "."))
