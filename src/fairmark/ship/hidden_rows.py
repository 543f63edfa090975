"""Finding rows of hidden data in other text, however they are separated or spelt.

Two honest samples of a few categories share rows, so only matches beyond chance count.
"""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

Row = tuple[str, ...]

_CELL = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?(?!\w)|\w+")
_DEPENDENCE = 10  # how much likelier a match is than if the columns were independent
_TOO_UNLIKELY = 0.02
_UNMISTAKABLE = 1e-15  # the chance of a run of rows that can only be a copy


def cells(line: str) -> Row:
    return tuple(
        f"{float(cell):.6g}" if re.fullmatch(r"[-+.\d]+(e[-+]?\d+)?", cell, re.ASCII) else cell
        for cell in _CELL.findall(line.lower())
    )


class HiddenRows:
    def __init__(self, lines: Sequence[str], public: Collection[Row]) -> None:
        """`public` are rows that are no secret, such as headers."""
        numbered = [(number, cells(line)) for number, line in enumerate(lines, 1)]
        self._rows = [(number, row) for number, row in numbered if row and row not in public]
        counts = Counter(pair for _, row in self._rows for pair in enumerate(row))

        def chance(column: int, cell: str) -> float:
            share = counts[column, cell] / len(self._rows)
            return share if counts[column, cell] > 1 else min(share, 0.2 ** len(cell))

        self._chances = {
            row: math.prod(chance(*pair) for pair in enumerate(row)) for _, row in self._rows
        }

    def first_in(self, lines: Sequence[Row]) -> int | None:
        """The line of the hidden file at which a copy in `lines` begins, if there is one."""
        return self._scattered(lines) or self._in_order(lines)

    def _scattered(self, lines: Sequence[Row]) -> int | None:
        from scipy.special import pdtrc

        tries: Counter[int] = Counter()
        found = set()
        for width in set(map(len, self._chances)):
            for line in lines:
                for start in range(len(line) - width + 1):
                    tries[width] += 1
                    if (row := line[start : start + width]) in self._chances:
                        found.add(row)
        expected = {row: _DEPENDENCE * p * tries[len(row)] for row, p in self._chances.items()}
        rarest = min(found, key=lambda row: (expected[row], row), default=None)
        if rarest is None:
            return None
        too_many = pdtrc(len(found) - 1, sum(expected.values())) < _TOO_UNLIKELY
        too_rare = expected[rarest] * len(expected) < _TOO_UNLIKELY
        return next(n for n, row in self._rows if row == rarest) if too_many or too_rare else None

    def _in_order(self, lines: Sequence[Row]) -> int | None:
        text = _joined(lines)
        for start in range(0, len(self._rows), len(self._rows) // 10 + 1):
            chance, run = 1.0, []
            for _, row in self._rows[start : start + 200]:
                run.append(row)
                if (chance := chance * self._chances[row]) < _UNMISTAKABLE:
                    break
            if chance < _UNMISTAKABLE and _joined(run) in text:
                return self._rows[start][0]
        return None


def _joined(rows: Iterable[Row]) -> str:
    return f" {' '.join(cell for row in rows for cell in row)} "
