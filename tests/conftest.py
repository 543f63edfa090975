import signal
from functools import partial

import pytest
from support import grade_on, write

from fairmark.sandbox.launcher import Launcher

collect_ignore = ["trees"]
# A shell's background job ignores Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def launcher():
    """One template for all tests, so that libraries load once."""
    with Launcher() as shared:
        yield shared


@pytest.fixture
def course(tmp_path, launcher):
    """`course({"specs/a.yaml": ..., "reference/a/a.py": ...})` gives `grade(files) -> Result`."""
    return lambda files: partial(grade_on, launcher, write(tmp_path / "course", files))
