"""The fixtures of hand-written graders.

They are session-scoped so that a fixture of any scope can use them. Each case is its own session.
"""

import pytest

from fairmark.checks.remote import Module
from fairmark.checks.trial import current_trial


@pytest.fixture(scope="session")
def student() -> Module:
    return Module(current_trial().student)


@pytest.fixture(scope="session")
def reference() -> Module:
    return Module(current_trial().reference)


@pytest.fixture(scope="session")
def data() -> object:
    return current_trial().data


@pytest.fixture(scope="session")
def parameters() -> object:
    return current_trial().parameters


@pytest.fixture(scope="session")
def chance() -> object:
    from fairmark.checks.chance import Chance

    return Chance(current_trial().false_failure_rate)


@pytest.fixture(scope="session")
def answers() -> object:
    from fairmark.checks.answers import FILE_NAME, read_answers

    return read_answers(current_trial().file(FILE_NAME))
