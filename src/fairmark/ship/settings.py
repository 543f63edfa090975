"""Whether the rubric's `gradescope` and `handout` settings fit its checks and its container."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil

from fairmark.checks.check import Fault
from fairmark.checks.settings import Limits
from fairmark.checks.verbs.measure import Measure
from fairmark.errors import suggestion
from fairmark.rubric.assignment import Assignment
from fairmark.rubric.model import Rubric

OUR_MEMORY = 300_000_000  # the grader's, and the preloaded libraries'
GRADING_SHARE = 0.85  # of the timeout; the rest is for starting, and for writing the results


def check_settings(assignment: Assignment) -> None:
    """Raises UsageError, with a line for each problem."""
    for keys, message in _faults(assignment.rubric):
        assignment.document.complain(keys, f"{keys[0]}.{keys[1]}: {message}")
    assignment.document.raise_problems()


def _faults(rubric: Rubric) -> Iterator[Fault]:
    settings = rubric.gradescope
    for keys, named in (
        (("gradescope", "show"), settings.show),
        (("handout", "withhold"), rubric.handout.withhold),
    ):
        for key in named:
            if not rubric.checks_in(key):
                yield keys, f'there is no check "{key}". {suggestion(key, rubric.checks)}'
    measures = {id_: check for id_, check in rubric.checks.items() if isinstance(check, Measure)}
    keys = ("gradescope", "leaderboard")
    for id_ in settings.leaderboard:
        if id_ not in measures:
            yield keys, f'"{id_}" is not a `measure` check. {suggestion(id_, measures)}'
        elif measures[id_].with_reference:
            yield keys, f'"{id_}" has with_reference, so its metric may not be the student\'s own.'
    if settings.timeout > 40 * 60:
        yield ("gradescope", "timeout"), "Gradescope allows 40min at most."
    if settings.memory < OUR_MEMORY + 100_000_000:
        yield ("gradescope", "memory"), "this is too little. The smallest container has 768MiB."


def misfits(rubric: Rubric) -> Iterator[str]:
    """The limits that the container is too small or too slow for."""
    settings = rubric.gradescope
    limits = {i: rubric.limits_of(c) for i, c in rubric.checks.items() if not c.is_manual}
    room = settings.memory - OUR_MEMORY
    if large := [id_ for id_, limit in limits.items() if limit.memory > room]:
        yield (
            f"The memory limit of {_some(large, limits)} does not fit a container of "
            f"{settings.memory / 2**20:.0f} MiB, so it is {room / 1e6:.0f} MB there. "
            "Choose a larger container, and say so in gradescope.memory."
        )
    waits = {
        i: limits[i].time / min(settings.cpus, 1) for i in limits if rubric.checks[i].runs_code
    }
    usable = settings.timeout * GRADING_SHARE
    container = f"{settings.timeout / 60:g} min at {settings.cpus:g} CPU"
    if slow := [id_ for id_, wait in waits.items() if wait > usable / 2]:
        yield (
            f"The time limit of {_some(slow, limits)} does not fit {container}, so slow work is "
            "left for staff. Lower it, or raise the timeout and say so in gradescope.timeout."
        )
    elif (together := sum(waits.values())) > usable:
        yield (
            f"Together the time limits need {ceil(together / GRADING_SHARE / 60)} min, and there "
            f"are {container}. Work that is slow in many checks leaves some of them for staff."
        )


def _some(ids: list[str], limits: dict[str, Limits]) -> str:
    return "every check" if len(ids) == len(limits) > 1 else ", ".join(ids)


def within_container(assignment: Assignment) -> Assignment:
    """With memory limits that stop a student's code before the container is killed for it."""
    rubric = assignment.rubric
    room = rubric.gradescope.memory - OUR_MEMORY
    if rubric.most_memory() <= room:
        return assignment

    def fitted(limits: Limits) -> dict[str, Limits]:
        return {"limits": limits.model_copy(update={"memory": min(limits.memory, room)})}

    checks = {i: c.model_copy(update=fitted(rubric.limits_of(c))) for i, c in rubric.checks.items()}
    changes = {"checks": checks, **fitted(rubric.limits)}
    return replace(assignment, rubric=rubric.model_copy(update=changes))
