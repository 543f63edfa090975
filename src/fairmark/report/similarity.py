"""Pairs of submissions that share uncommon code or prose. It is evidence, and changes no mark."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from pathlib import PurePosixPath

import numpy as np
from scipy import sparse

from fairmark.intake.notebook import to_module
from fairmark.report import fingerprints
from fairmark.report.fingerprints import Fingerprints
from fairmark.values.text import text_of

LEAST_SHARE = 0.5
FEWEST_RUNS = 40  # less than this is a line or two, which anyone might write
CLOSEST = 3  # pairs for each submission, so that one ring of copies hides no other
ALWAYS_UNCOMMON = 10  # in a small class, a run that everyone has may still be copied
BLOCK = 250  # submissions compared at a time, as the whole table is quadratic
MAX_BYTES = 500_000  # of text in one submission


@dataclass(frozen=True)
class Kind:
    name: str
    suffixes: tuple[str, ...]
    fingerprints: Callable[[str], Fingerprints]

    def texts(self, files: Mapping[str, bytes]) -> dict[str, str]:
        """The files of this kind, the smallest first, for as long as there is room."""
        texts, room = {}, MAX_BYTES
        for name in sorted(files, key=lambda name: len(files[name])):
            if (suffix := PurePosixPath(name).suffix.lower()) in self.suffixes and room > 0:
                with suppress(ValueError):  # a broken notebook
                    text = to_module(files[name]) if suffix == ".ipynb" else text_of(files[name])
                    texts[name] = text[:room]
                    room -= len(text)
        return dict(sorted(texts.items()))

    def runs(self, files: Mapping[str, bytes]) -> set[int]:
        return {
            run for text in self.texts(files).values() for run in self.fingerprints(text).hashes
        }


KINDS = (
    Kind("code", (".py", ".ipynb"), fingerprints.of_code),
    Kind("prose", (".md", ".markdown", ".txt", ".tex"), fingerprints.of_prose),
)


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    share: float  # of the smaller one's uncommon runs, weighted by their rarity
    comparison: "Comparison"


@dataclass(frozen=True)
class Listing:
    """A file in stretches: whether the other submission has it too, and its numbered lines."""

    file: str
    stretches: list[tuple[bool, list[tuple[int, str]]]]


def _stretches(text: str, shared: set[int]) -> list[tuple[bool, list[tuple[int, str]]]]:
    lines = enumerate(text.rstrip().split("\n"), 1)
    return [
        (is_shared, list(run)) for is_shared, run in groupby(lines, lambda n: n[0] - 1 in shared)
    ]


class Comparison:
    """One kind of text across a class."""

    def __init__(self, kind: Kind, given: Mapping[str, bytes]) -> None:
        """`given` is what every student started from."""
        self.kind = kind
        self._ignored = {run for name in given for run in kind.runs({name: given[name]})}
        self._runs: dict[str, np.ndarray] = {}
        self._teams: list[str] = []

    def add(self, name: str, files: Mapping[str, bytes], group: str = "") -> None:
        """Submissions with the same `group` are declared partners."""
        self._runs[name] = np.fromiter(self.kind.runs(files) - self._ignored, np.int64)
        self._teams.append(f"group {group}" if group else f"alone {name}")

    def pairs(self, least: float = LEAST_SHARE, fewest: int = FEWEST_RUNS) -> list[Pair]:
        names, teams = list(self._runs), np.unique(self._teams, return_inverse=True)[1]
        has, weights = self._uncommon()
        weighted = sparse.csr_array(has * weights)
        sizes, by_run = weighted.sum(axis=1), has.T.tocsr()
        found = {}
        for start in range(0, len(names), BLOCK):
            rows = slice(start, start + BLOCK)
            smaller = np.minimum(sizes[rows, None], sizes).clip(1e-9)
            shares = ((weighted[rows] @ by_run).toarray() / smaller).round(6)
            shares[((has[rows] @ by_run).toarray() < fewest) | (teams[rows, None] == teams)] = -1
            for one, row in enumerate(shares, start):
                for other in np.argsort(-row, kind="stable")[:CLOSEST]:
                    if row[other] >= least:
                        found[min(one, other), max(one, other)] = float(row[other])
        return [Pair(names[a], names[b], share, self) for (a, b), share in found.items()]

    def listings(self, files: Mapping[str, bytes], other: str) -> list[Listing]:
        """Those of these files that share anything with `other`. Call it after `pairs`."""
        theirs = set(self._runs[other].tolist()) - self._ignored
        listings = []
        for name, text in self.kind.texts(files).items():
            if shared := self.kind.fingerprints(text).lines_with(theirs):
                listings.append(Listing(name, _stretches(text, shared)))
        return listings

    def _uncommon(self) -> tuple[sparse.csr_array, np.ndarray]:
        """Who has which run, and each run's weight. What most of the class wrote is ignored."""
        count = len(self._runs)
        runs, columns, holders = np.unique(
            np.concatenate(list(self._runs.values())), return_inverse=True, return_counts=True
        )
        starts = np.cumsum([0, *map(len, self._runs.values())])
        has = sparse.csr_array((np.ones(len(columns)), columns, starts), shape=(count, len(runs)))
        uncommon = holders <= max(ALWAYS_UNCOMMON, count / 2)
        self._ignored |= set(runs[~uncommon].tolist())
        # A run that only a pair has weighs as much as one that nobody else has.
        weights = np.log((count + 1) / holders[uncommon].clip(2))
        return has[:, np.flatnonzero(uncommon)], weights
