"""How a Grader is asked to work."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from fairmark.grading.reference import Recordings


@dataclass(frozen=True)
class Options:
    trusted: bool = False  # run the work even where it cannot be confined
    private: tuple[Path, ...] = ()  # more that the probe must fail to read, such as the class
    cache: Path | None = None  # a staff-only folder in which the reference's values are kept
    seed: int = 0
    # "public" leaves hidden cases pending; "marks" leaves out the practice runs.
    runs: Literal["all", "public", "marks"] = "all"
    recordings: Recordings | None = None  # the reference's replies, in place of the cache
    replay_only: bool = False  # there is no reference, only those recordings
