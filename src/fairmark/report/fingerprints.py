"""Runs of tokens that survive renaming, reordering and new comments."""

import builtins
import keyword
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

CODE_RUN = 9  # tokens
PROSE_RUN = 6  # words

# The tokenize module stops at a syntax error, and takes ten times as long.
TOKEN = re.compile(
    r"""(?P<comment>\#[^\n]*)
      | (?P<text>[rbfuRBFU]{0,2}(?:'''[\s\S]*?(?:'''|\Z)|\"\"\"[\s\S]*?(?:\"\"\"|\Z)
                                  |'(?:\\.|[^'\n])*'?|"(?:\\.|[^"\n])*"?))
      | (?P<name>[^\W\d]\w*)
      | \d[\w.]* | [-+*/<>=!]+ | [^\s\\]""",
    re.VERBOSE,
)
OWN_ATTRIBUTE = re.compile(r"(?:\bdef |\bself\.)(\w+)")
WORD = re.compile(r"\w+")
LANGUAGE = {*keyword.kwlist, *(name for name in vars(builtins) if name.islower())}

Token = tuple[str, int]  # with its line, from 0


@dataclass(frozen=True)
class Fingerprints:
    hashes: list[int]  # of the run that starts at each token; they hold within one process
    lines: list[int]  # of each token
    length: int

    def lines_with(self, wanted: set[int]) -> set[int]:
        starts = (start for start, run in enumerate(self.hashes) if run in wanted)
        spans = {(self.lines[start], self.lines[start + self.length - 1]) for start in starts}
        return {line for first, last in spans for line in range(first, last + 1)}


def of_code(source: str) -> Fingerprints:
    return _runs(list(_code_tokens(source)), CODE_RUN)


def of_prose(text: str) -> Fingerprints:
    lines = enumerate(unicodedata.normalize("NFKC", text).casefold().split("\n"))
    return _runs(
        [(word, number) for number, line in lines for word in WORD.findall(line)], PROSE_RUN
    )


def _code_tokens(source: str) -> Iterator[Token]:
    """Python's words and libraries' attributes stay. What the author named becomes one token."""
    own = set(OWN_ATTRIBUTE.findall(source))
    line = position = 0
    last, last_line = "", -1
    for match in TOKEN.finditer(source):
        line += source.count("\n", position, match.start())
        position, token = match.start(), match[0]
        is_docstring = match.lastgroup == "text" and line > last_line and last not in tuple("([{,")
        if match.lastgroup == "comment" or is_docstring:
            continue
        if match.lastgroup == "text":
            token = '""'
        elif match.lastgroup == "name" and (
            token in own or (last != "." and token not in LANGUAGE)
        ):
            token = "name"
        last, last_line = token, line
        if token not in "(),":  # formatters add and remove these
            yield token, line


def _runs(tokens: list[Token], length: int) -> Fingerprints:
    words, lines = [word for word, _ in tokens], [line for _, line in tokens]
    runs = zip(*(words[start:] for start in range(length)), strict=False)
    return Fingerprints(list(map(hash, runs)), lines, length)
