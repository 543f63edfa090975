"""A submitted script, run with arguments, input and files."""

import re
import shlex
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Annotated, NamedTuple

from pydantic import Field, StringConstraints, field_validator

from fairmark.checks.check import Case, Check, Fault
from fairmark.checks.printed import Comparison, contains, first_difference, tokens
from fairmark.checks.settings import FileName, OneOrMore, Settings, Within
from fairmark.errors import StaffFault, suggestion
from fairmark.sandbox.inside import scripts
from fairmark.sandbox.program import checked
from fairmark.values.compare import Mismatch
from fairmark.values.show import show
from fairmark.values.text import decode

if TYPE_CHECKING:
    from fairmark.checks.remote import Remote
    from fairmark.checks.trial import Trial
    from fairmark.rubric.assignment import Assignment
    from fairmark.rubric.model import Rubric

_PLACEHOLDER = re.compile(r"\$\{(\w+)(\.\w+)?\}")
_DATA_PARTS = (".path", ".stem", ".text")


class Run(Settings):
    command: str = Field(description="The script and its arguments, such as knn.py -k 3.")
    input: str = Field("", description="What is typed on standard input.")
    files: dict[FileName, str] = Field({}, description="Files to put in the working folder.")
    output: str | None = Field(None, description="What it must print. Default: as the reference.")
    contains: OneOrMore[Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]] = (
        Field([], description="Phrases that it must print, in place of the whole output.")
    )
    writes: dict[FileName, str | None] = Field(
        {}, description="Files that it must write, with their text. A list means as the reference."
    )
    status: int = Field(0, description="The exit status that it must end with.")

    @field_validator("command")
    @classmethod
    def _starts_with_a_script(cls, command: str) -> str:
        command = re.sub(r"^python3?\s+", "", command.strip())
        if not (words := shlex.split(command)) or not words[0].endswith(".py"):
            raise ValueError("begin with the submitted script, such as knn.py -k 3")
        if operators := {"<", ">", ">>", "|", "&&"}.intersection(command.split()):
            raise ValueError(f"no shell reads {operators.pop()}: use `input` or `writes`")
        return command

    @field_validator("writes", mode="before")
    @classmethod
    def _may_be_listed(cls, writes: object) -> object:
        names = [writes] if isinstance(writes, str) else writes
        is_list = isinstance(names, list) and all(isinstance(name, str) for name in names)
        return dict.fromkeys(names) if is_list and isinstance(names, list) else writes

    @property
    def script(self) -> str:
        return shlex.split(self.command)[0]

    @property
    def compares_output(self) -> bool:
        return self.output is not None or not (self.contains or self.writes or self.status)


class Finished(NamedTuple):
    status: int
    printed: bytes
    written: dict[str, bytes]


class Program(Check):
    program: OneOrMore[Run] = Field(description="Runs of a script, which share the points.")
    compare: Comparison = Field(
        "words", description="words ignores spacing and case, numbers all else, exact nothing."
    )
    within: Within | None = Field(None, description="The tolerance for the numbers in the output.")

    def programs(self) -> list[str]:
        return [run.script for run in self.program]

    def cases(self, assignment: "Assignment") -> list[Case]:
        return [
            Case(partial(self._judge, run), inputs=f"input {show(run.input)}" if run.input else "")
            for run in self.program
        ]

    def faults(self, rubric: "Rubric") -> Iterator[Fault]:
        if self.within and self.compare == "exact":
            yield ("within",), "`compare: exact` allows no tolerance. Remove one of them"
        known = [*rubric.parameter_names, *(n + part for n in rubric.data for part in _DATA_PARTS)]
        for number, run in enumerate(self.program):
            if run.script not in rubric.submit:
                advice = suggestion(run.script, rubric.submit)
                yield ("program", number), f"{run.script} is not under `submit`. {advice}"
            for name in map("".join, _PLACEHOLDER.findall(run.model_dump_json())):
                if name not in known:
                    yield ("program", number), f'"{name}" is unknown. {suggestion(name, known)}'

    def _judge(self, run: Run, trial: "Trial") -> None:
        trial.file(run.script)
        got = _finish(run, trial, trial.student)
        title = f"python {run.command}"
        if got.status != run.status:
            raise Mismatch(f"{title} ended with status {got.status}; expected {run.status}.")
        subject = f"The output of {title}"
        for phrase in (_filled(phrase, trial) for phrase in run.contains):
            if not contains(text := _text(got.printed, subject), phrase, self.within):
                raise Mismatch(f"{subject} lacks {show(phrase)}. It is {show(text)}.")
        stated = ({"": run.output} if run.compares_output else {}) | run.writes
        model = _finish(run, trial, trial.reference) if None in stated.values() else None
        for name, wanted in stated.items():
            if name and name not in got.written:
                raise Mismatch(f"{title} did not write {name}.")
            expected = self._models(model, name) if wanted is None else _filled(wanted, trial)
            about = f"{name}, as written by {title}," if name else subject
            text = _text(got.written[name] if name else got.printed, about)
            if found := first_difference(text, expected, self.compare, self.within):
                raise Mismatch(f"{about} {found}.")

    def _models(self, model: Finished | None, name: str) -> str:
        assert model
        text = decode(model.written.get(name, b"") if name else model.printed)
        if not any(tokens(text, self.compare)):
            raise StaffFault(f"The reference's {name or 'output'} has nothing to compare with.")
        return text


def _filled(text: str, trial: "Trial") -> str:
    """With ${train.path} and the like replaced. Naming hidden data makes the case hidden."""

    def value(found: re.Match[str]) -> str:
        name, part = found.groups()
        return str(getattr(trial.data[name], part[1:]) if part else trial.parameters[name])

    return _PLACEHOLDER.sub(value, text)


def _finish(run: Run, trial: "Trial", side: "Remote") -> Finished:
    arguments = [_filled(word, trial) for word in shlex.split(run.command)]
    files = {name: _filled(text, trial) for name, text in run.files.items()}
    order = arguments, _filled(run.input, trial), files, list(run.writes)
    reply = side.call(scripts.run, *order, about=lambda: f"python {run.command}")
    side.last_call = None  # feedback quotes the output itself
    finished: Finished = checked(reply, Finished)
    return finished


def _text(content: bytes, about: str) -> str:
    if len(content) > scripts.MAX_OUTPUT:
        raise Mismatch(f"{about} is over the limit of {scripts.MAX_OUTPUT:,} bytes.")
    return decode(content)
