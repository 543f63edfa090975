"""What a file's name was meant to be."""

import re
from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

# What browsers, file managers and Canvas add to the name of a second copy.
COPY = re.compile(r"( ?\(\d+\)|-\d+| \d+|( -)? copy( \d+)?)+$")
_SAME_KIND = {".yml": ".yaml"}


def plain_name(name: str) -> str:
    """A file's name as its author meant it."""
    name = re.sub(r"(\.\w+)(\1|\.txt)$", r"\1", name.rpartition("/")[2].casefold()[-255:])
    stem, dot, suffix = name.rpartition(".")
    return COPY.sub("", stem) + _SAME_KIND.get(dot + suffix, dot + suffix)


def is_pattern(wanted: str) -> bool:
    return "*" in wanted


def candidates(names: Collection[str], wanted: str) -> list[str]:
    """The files that may be `wanted`. A notebook counts only where there is no module."""
    plain = {name: plain_name(name) for name in names}
    if is_pattern(wanted):
        return [name for name in names if fnmatchcase(plain[name], wanted.casefold())]
    spelt = [name for name in names if plain[name] == plain_name(wanted)]
    # The rubric's own name may end in a number: part-1.py is not a copy of part-2.py.
    stem = PurePosixPath(wanted).stem.casefold()
    spelt = [name for name in spelt if PurePosixPath(name).name.casefold().startswith(stem)]
    if not spelt and wanted.endswith(".py"):
        return candidates(names, wanted.removesuffix(".py") + ".ipynb")
    return spelt


def renamed(names: Iterable[str], wanted: str) -> list[str]:
    """Files of the right kind whose names have `wanted`'s in them, like alice_tree.py."""
    stem, suffix = PurePosixPath(wanted.casefold()).stem, PurePosixPath(wanted).suffix
    word = re.compile(rf"(?<![a-z]){re.escape(stem)}(?![a-z])")
    return [name for name in of_kind(names, suffix) if word.search(plain_name(name))]


def of_kind(names: Iterable[str], suffix: str) -> list[str]:
    suffixes = (suffix, ".ipynb") if suffix == ".py" else (suffix,)
    return [name for name in names if plain_name(name).endswith(suffixes)]
