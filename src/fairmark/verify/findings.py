"""What `verify` has to say."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    level: Literal["ok", "advice", "fault"]  # only a fault fails the run
    text: str
    place: str = ""  # file:line
    evidence: str = ""
    remedy: str = ""
