"""Choices, names and sets: answers made of a few words."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from fairmark.checks.answers.written import Unclear, Written, as_items, as_text, given, quoted

Options = Mapping[str, Sequence[str]]  # each option, with its other spellings

_WORD = re.compile(r"(?<!\w)-?\d[\d.]*\d|(?<!\w)-\d|\d+|[^\W\d_]+|[^\w\s.,;:!?'\"()\[\]{}/-]")
_SAME = {"true": "yes", "y": "yes", "false": "no", "n": "no"}
_NOTHING = {"none", "nothing", "empty", "emptyset", "∅"}


def words(text: str) -> list[str]:
    plain = unicodedata.normalize("NFKD", text.casefold())
    found = _WORD.findall("".join(c for c in plain if not unicodedata.combining(c)))
    if len(found) > 1 and found[0] in ("a", "an", "the") and found[1].isalpha():
        del found[0]
    return [re.sub(r"^0+(?=\d)|(?<=\w{3})s$", "", word) for word in found]


def name_of(text: str, ignore: Iterable[str] = ()) -> str:
    """One spelling for `Ada-Boost`, `adaboost` and `the AdaBoost.`"""
    ignored = {word for phrase in ignore for word in words(phrase)}
    kept = " ".join(word for word in words(text) if word not in ignored)
    return re.sub(r"(?<!\d) | (?!\d)", "", kept)


def option_of(text: str, options: Options) -> str:
    name = name_of(text)
    spellings = {option: (option, *others) for option, others in options.items()}
    exact = [option for option, ways in spellings.items() if name in map(name_of, ways)]
    loose = [
        option
        for option in options
        if _SAME.get(name, name) == _SAME.get(name_of(option), name_of(option))
        or name in words(option)
    ]
    if len(found := exact or loose) != 1:
        raise Unclear(f"{quoted(text)} is not one of: {', '.join(options)}")
    return found[0]


def members(written: Written, options: Options) -> frozenset[str]:
    value = given(written)
    texts = [value] if isinstance(value, str) else map(as_text, as_items(value))
    pieces = [
        piece
        for text in texts
        for piece in re.split(r"[,;/&|\n]|\b(?:and|or)\b", text)
        if name_of(piece)
    ]
    if len(pieces) == 1 and name_of(pieces[0]) in _NOTHING - set(map(name_of, options)):
        return frozenset()
    if not options:
        return frozenset(name for piece in pieces for name in _names_in(piece))
    return frozenset(option for piece in pieces for option in _options_in(piece, options))


def _names_in(piece: str) -> list[str]:
    parts = piece.split()
    is_row = all(re.search(r"\d", part) for part in parts)  # as in `s11 s12`
    return [name_of(part) for part in (parts if is_row else [piece])]


def _options_in(piece: str, options: Options) -> list[str]:
    """`up left` and `UL` are two members, if neither is an option itself."""
    try:
        return [option_of(piece, options)]
    except Unclear:
        parts = piece.split() if len(piece.split()) > 1 else list(piece.strip())
        if 1 < len(parts) <= len(options):
            try:
                return [option_of(part, options) for part in parts]
            except Unclear:
                pass
        raise
