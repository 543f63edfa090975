"""What can be told of submitted code from its text, whether or not it parses."""

import re
from collections.abc import Collection, Mapping
from functools import partial
from pathlib import PurePosixPath

from fairmark.intake.names import plain_name
from fairmark.values.text import text_of


def python_sources(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The Python files among these, in UTF-8 with plain line ends."""
    return {name: text_of(code).encode() for name, code in files.items() if name.endswith(".py")}


def defined_in(code: bytes) -> set[str]:
    """A module's functions and classes."""
    return set(re.findall(r"(?m)^(?:def|class) (\w+)", text_of(code))) - {"main"}


def imports(code: bytes, file: str) -> bool:
    module = re.escape(PurePosixPath(plain_name(file)).stem)
    return bool(re.search(rf"(?i)\b(?:from|import) [\w., ]{{0,200}}\b{module}\b", text_of(code)))


def lines_added(content: bytes, original: bytes) -> int:
    """Spacing and comments, such as the student's name, do not count."""
    own, given = (
        {"".join(line.partition("#")[0].split()) for line in text_of(file).split("\n")}
        for file in (content, original)
    )
    return len(own - given - {""})


def out_of_package(code: bytes, folder: str, modules: Collection[str]) -> bytes:
    """With `from .utils` and `from src.utils` as `from utils`, once src/ is the working folder."""
    parts = [part for part in folder.split("/")[-8:] if part.isidentifier()]
    paths = (re.escape(".".join(parts[start:])) for start in range(len(parts)))
    package = f"(?:{'|'.join(paths) or '(?!)'})"

    def flattened(plain: bytes, found: re.Match[bytes]) -> bytes:
        return plain if found[1].decode() in modules else found[0]

    for pattern, plain in (
        (rf"\bfrom +{package}?\.(?=(\w+)[ .])", b"from "),
        (rf"\bfrom +(?:{package}|\.) +import +(?=(\w+))", b"import "),
        (rf"\bimport +{package}\.(?=(\w+) +as )", b"import "),
    ):
        code = re.sub(pattern.encode(), partial(flattened, plain), code)
    return code
