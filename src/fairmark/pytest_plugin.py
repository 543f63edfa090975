"""`pytest graders/NAME --submission DIR`: the graders under pytest's own eye, for debugging."""

from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("fairmark")
    group.addoption("--submission", type=Path, metavar="PATH", help="the work to run graders on")
    group.addoption("--unconfined", action="store_true", help="for a submission that you trust")


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    options = early_config.known_args_namespace
    if options.submission:
        from fairmark.checks import fixtures
        from fairmark.errors import UsageError
        from fairmark.grading.debugging import Debugging

        target = Path([*options.file_or_dir, "."][0].partition("::")[0]).resolve()
        try:
            debugging = Debugging(early_config, target, options.submission, options.unconfined)
        except UsageError as error:
            raise pytest.UsageError(str(error)) from None
        early_config.pluginmanager.register(debugging)
        early_config.pluginmanager.register(fixtures)
