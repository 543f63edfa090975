"""The errors that every stage shares."""

from collections.abc import Iterable
from difflib import get_close_matches


class UsageError(Exception):
    """A wrong call or an invalid input. The command prints the message and exits 2."""


class StaffFault(Exception):
    """A fault of ours or of the rubric. The check it hits is `error`, never 0."""


class Unjudged(Exception):
    """Work that only a person can judge. The check it hits is `pending`, never 0."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence naming the nearest known word, or all of them."""
    choices = sorted(known)
    if nearest := get_close_matches(word, choices, n=1):
        return f'Did you mean "{nearest[0]}"?'
    return f"Choose from: {', '.join(choices)}." if choices else "There are none to choose from."
