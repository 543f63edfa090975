"""The errors that every stage shares."""

from collections.abc import Iterable
from difflib import get_close_matches

MAX_CHOICES = 20


class UsageError(Exception):
    """A wrong call or an invalid input. The command prints the message and exits 2."""


class StaffFault(Exception):
    """A fault of ours or of the rubric. The check it hits is `error`, never 0."""


class Unjudged(Exception):
    """Work that only a person can judge. The check it hits is `pending`, never 0."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence naming the nearest known word, or else the choices."""
    choices = sorted(known)
    if nearest := get_close_matches(word, choices, n=1):
        return f'Did you mean "{nearest[0]}"?'
    if len(choices) > MAX_CHOICES:
        choices[MAX_CHOICES:] = [f"and {len(choices) - MAX_CHOICES} more"]
    return f"Choose from: {', '.join(choices)}." if choices else "There are none to choose from."
