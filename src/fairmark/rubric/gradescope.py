"""The rubric's settings for the Gradescope bundle and the students' handout."""

from typing import Literal

from pydantic import Field

from fairmark.checks.settings import Bytes, OneOrMore, Seconds, Settings
from fairmark.rubric.late import Span

When = Literal["visible", "after_due_date", "after_published", "hidden"]


class Attempts(Settings):
    at_most: int = Field(ge=1, description="How many submissions are graded.")
    per: Span | None = Field(
        default=None, description="The period that they are counted over, such as 24 hours."
    )


class Gradescope(Settings):
    show_public: When = Field(default="visible", description="When public checks are shown.")
    show_hidden: When = Field(
        default="after_published", description="When marks that rest on anything hidden are shown."
    )
    show: dict[str, When] = Field(
        default={}, description="When the marks of particular checks or questions are shown."
    )
    attempts: Attempts | None = Field(
        default=None, description="A limit, past which a submission keeps the earlier score."
    )
    leaderboard: OneOrMore[str] = Field(
        default=[], description="The `measure` checks whose metrics go on the leaderboard."
    )
    decimals: int = Field(
        default=2, ge=0, le=6, description="The places that the leaderboard is rounded to."
    )
    timeout: Seconds = Field(
        default=600, description="The autograder's timeout as set on Gradescope, such as 10min."
    )
    cpus: float = Field(default=0.5, gt=0, description="The container's CPUs, as set there.")
    memory: Bytes = Field(
        default=768 * 2**20, description="The container's memory as set there, such as 1.5GiB."
    )
    versions: dict[str, str] = Field(
        default={}, description="Versions to install of libraries that Fairmark does not pin."
    )


class Handout(Settings):
    withhold: OneOrMore[str] = Field(
        default=[], description="Checks or questions whose graders must not be handed out."
    )
    not_secret: OneOrMore[str] = Field(
        default=[],
        description="Lines, rows and answers that it may hold; checks that its starter may pass.",
    )
