"""The pytest plugin behind `pytest graders/NAME --submission DIR`."""

from collections.abc import Generator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import pytest

from fairmark.checks.check import Case, Check
from fairmark.checks.pytest_items import prepare_imports, selects
from fairmark.checks.trial import current_trial
from fairmark.checks.verbs.pytest import Pytest
from fairmark.course import Course
from fairmark.errors import UsageError
from fairmark.grading.examiner import Examiner
from fairmark.grading.grader import Grader
from fairmark.grading.options import Options
from fairmark.intake.files import read_submission
from fairmark.rubric.assignment import Assignment
from fairmark.sandbox.launcher import Launcher


class Debugging:
    """Every case runs on the hidden data, in a fresh process, with pytest's own reporting."""

    def __init__(
        self, config: pytest.Config, target: Path, submission: Path, trusted: bool
    ) -> None:
        course = Course.find(None, target)
        if not target.is_relative_to(course.root / "graders") or target.name == "graders":
            raise UsageError("Name one assignment's graders: pytest graders/NAME --submission DIR")
        name = target.relative_to(course.root / "graders").parts[0]
        self.assignment = Assignment.load(course, name)
        self.whole = target == course.graders(name)
        stack = ExitStack()
        config.add_cleanup(stack.close)
        launcher = stack.enter_context(Launcher())
        options = Options(trusted=trusted, private=(submission,))
        self.grader = stack.enter_context(Grader(self.assignment, launcher, options))
        work, parameters, _ = self.grader.receive(read_submission(submission))
        self.examiner = stack.enter_context(
            closing(Examiner(self.grader.bench, work, parameters, {}))
        )
        self.check_of: dict[pytest.Item, str] = {}
        prepare_imports(self.assignment.graders_folder)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> None:
        folder = self.assignment.graders_folder
        for check_id, check in self.assignment.rubric.checks.items():
            if isinstance(check, Pytest):
                mine = [i for i in items if any(selects(s, i, folder) for s in check.pytest)]
            else:
                cases = self.grader.bench.cases(check_id, check) if self.whole else []
                mine = [
                    _RubricItem.from_parent(
                        session, name=f"{check_id}[{n}]", check=check, case=case
                    )
                    for n, case in enumerate(cases)
                ]
                items += mine
            self.check_of |= dict.fromkeys(mine, check_id)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, Any, Any]:
        check_id = self.check_of.get(item, "")
        unlisted = Pytest.model_validate({"points": 1, "pytest": "unlisted.py"})
        with self.examiner.open_trial(
            check_id, self.assignment.rubric.checks.get(check_id, unlisted)
        ):
            return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_teardown(self, item: pytest.Item) -> Generator[None, Any, Any]:
        try:
            return (yield)
        finally:
            item.session._setupstate.teardown_exact(None)  # the next case needs new fixtures


class _RubricItem(pytest.Item):
    """A case of a check that is written in YAML."""

    def __init__(self, *, check: Check, case: Case, **place: Any) -> None:
        super().__init__(**place)
        self.check, self.case = check, case

    def runtest(self) -> None:
        if outcome := self.case.judge(current_trial()):
            if outcome.state == "pending":
                pytest.skip("a person marks this")
            if self.check.credit(outcome) < 1:
                pytest.fail(self.check.explain(outcome), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
