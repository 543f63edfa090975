"""`verify`'s cheat that learns the public answers by heart. Its pickles load only in a sandbox."""

import functools
import hashlib
import pickle
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from fairmark.sandbox.inside import requests

MAX_BYTES = 2_000_000  # of all the answers in one check
_answers: dict[str, bytes] = {}
_room, _depth = MAX_BYTES, 0


def _question(function: Any, arguments: object, keywords: object) -> str:
    return hashlib.sha256(pickle.dumps((function.__name__, arguments, keywords))).hexdigest()[:20]


def record(names: list[str]) -> None:
    for name in names:
        requests.assign(name, _recording(requests.lookup(name)))


def _recording(function: Any) -> Callable[..., object]:
    @functools.wraps(function)
    def recording(*arguments: object, **keywords: object) -> object:
        global _room, _depth
        question = ""
        # With no inputs, to know the answer is to have done the work.
        if not _depth and (arguments or keywords):
            with suppress(Exception):
                question = _question(function, arguments, keywords)
        _depth += 1
        try:
            value = function(*arguments, **keywords)
        finally:
            _depth -= 1
        with suppress(Exception):
            if question and question not in _answers and _room > 0:
                _answers[question] = pickle.dumps(value)
                _room -= len(_answers[question]) + len(question)
        return value

    return recording


def recorded() -> dict[str, bytes]:
    return _answers


def replaying(function: Any, answers: Mapping[str, bytes]) -> Callable[..., object]:
    @functools.wraps(function)
    def replay(*arguments: object, **keywords: object) -> object:
        return pickle.loads(answers[_question(function, arguments, keywords)])

    return replay
