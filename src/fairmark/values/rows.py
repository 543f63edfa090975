"""Delimited text into rows of cells, whatever its separator and line ends."""

import csv
import io
import re
import unicodedata
from collections import Counter
from itertools import islice
from typing import NamedTuple

from fairmark.errors import StaffFault
from fairmark.values.text import text_of

# Commas come last because they also occur inside cells: "Lovelace, Ada" and "1,5".
SEPARATORS = "\t;|,"
SAMPLE_ROWS = 200
EXCEL_HINT = re.compile(r'\A"?sep=(.)"?.*')
SPACED_NUMBERS = re.compile(r"^ *[-+.\d][-+.\deE]*( +[-+.\d][-+.\deE]*)+( +\S+)? *$", re.MULTILINE)


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_rows(content: bytes, name: str) -> list[Row]:
    """Every row that holds something, titles included, with its cells trimmed."""
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise StaffFault(f"{name}: this is a workbook or an archive. Save the table as CSV.")
    text = unicodedata.normalize("NFC", text_of(content)).replace("\0", "")
    hint = EXCEL_HINT.match(text)
    text = text[hint.end() :] if hint else text
    separator = hint[1] if hint else _separator(text)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    rows, line = [], 1
    try:
        for cells in reader:
            trimmed = [cell.replace("\N{NO-BREAK SPACE}", " ").strip() for cell in cells]
            if any(trimmed) and not trimmed[0].startswith("```"):
                rows.append(Row(line, trimmed))
            line = reader.line_num + 1
    except csv.Error as error:
        raise StaffFault(f"{name}:{line}: check this row's quotation marks ({error}).") from None
    return rows


def _separator(text: str) -> str:
    """The one that cuts the most rows into the same number of cells."""
    sample = text[:100_000]  # below the csv module's limit for one cell

    def agreeing_rows(separator: str) -> int:
        reader = csv.reader(
            io.StringIO(sample), delimiter=separator, skipinitialspace=True, strict=True
        )
        widths = Counter[int]()
        try:
            widths.update(len(cells) for cells in islice(reader, SAMPLE_ROWS) if len(cells) > 1)
        except csv.Error:  # its quotation marks do not fit, or the sample ends inside a pair
            return max(widths.values(), default=0) // 2
        return max(widths.values(), default=0)

    best = max(SEPARATORS, key=agreeing_rows)
    # Spaces separate only numbers: a column of names stays one column.
    if len(SPACED_NUMBERS.findall(sample)[:SAMPLE_ROWS]) > agreeing_rows(best):
        return " "
    return best if agreeing_rows(best) else ","
