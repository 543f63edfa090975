"""Finding the files that a rubric asks for among those that were handed in."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import PurePosixPath

from fairmark.intake.notebook import modules_of
from fairmark.values.text import text_of

# What browsers, file managers and Canvas add to the name of a second copy.
_COPY = re.compile(r"( ?\(\d+\)|-\d+| \d+|( -)? copy( \d+)?)+$")
_OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
_PAGES = (".html", ".htm", ".url", ".webloc")
_SAME_KIND = {".yml": ".yaml"}


def _plain(name: str) -> str:
    """A file's name as its author meant it."""
    name = re.sub(r"(\.\w+)(\1|\.txt)$", r"\1", name.rpartition("/")[2].casefold()[-255:])
    stem, dot, suffix = name.rpartition(".")
    return _COPY.sub("", stem) + _SAME_KIND.get(dot + suffix, dot + suffix)


def is_pattern(wanted: str) -> bool:
    return "*" in wanted


def candidates(names: Collection[str], wanted: str) -> list[str]:
    """The files that may be `wanted`. A notebook counts only where there is no module."""
    plain = {name: _plain(name) for name in names}
    if is_pattern(wanted):
        return [name for name in names if fnmatchcase(plain[name], wanted.casefold())]
    spelt = [name for name in names if plain[name] == _plain(wanted)]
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
    return [name for name in _of_kind(names, suffix) if word.search(_plain(name))]


def _of_kind(names: Iterable[str], suffix: str) -> list[str]:
    suffixes = (suffix, ".ipynb") if suffix == ".py" else (suffix,)
    return [name for name in names if _plain(name).endswith(suffixes)]


def python_sources(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The Python files among these, in UTF-8 with plain line ends."""
    return {name: text_of(code).encode() for name, code in files.items() if name.endswith(".py")}


@dataclass
class Work:
    """A submission's files under the names that the rubric uses."""

    files: dict[str, bytes] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    unclear: dict[str, str] = field(default_factory=dict)  # name -> why a person must look
    notes: list[str] = field(default_factory=list)
    origins: dict[str, str] = field(default_factory=dict)  # name -> the file that was read as it

    @cached_property
    def sources(self) -> dict[str, bytes]:
        return python_sources(self.files)


def arrange(
    files: Mapping[str, bytes],
    submit: Sequence[str],
    provided: Collection[str],
    asked: Mapping[str, set[str]] = {},
    starters: Mapping[str, bytes] = {},
) -> Work:
    """`asked` is what each module should define, by which it is known under any name.

    An untouched starter gives way to any other file that could be the work.
    """
    work = _arranged(files, submit, provided, asked)
    for wanted in filter(starters.__contains__, submit):
        starter = starters[wanted]
        if untouched := [n for n in candidates(files, wanted) if _is_untouched(files[n], starter)]:
            others = {name: content for name, content in files.items() if name not in untouched}
            rival, names = _arranged(others, submit, provided, asked), defined_in(starter)
            if wanted in rival.unclear or (
                wanted in rival.files and (not names or names & defined_in(rival.files[wanted]))
            ):
                rival.notes.append(f"{untouched[0]} is the untouched starter, so it was not read.")
                files, work = others, rival
    return work


def defined_in(code: bytes) -> set[str]:
    """A module's functions and classes, whether or not it parses."""
    return set(re.findall(r"(?m)^(?:def|class) (\w+)", text_of(code))) - {"main"}


def _is_untouched(content: bytes, starter: bytes) -> bool:
    """Spacing and comments, such as the student's name, are no work."""
    words, given = (re.sub("#.*", "", text_of(file)).split() for file in (content, starter))
    return words in (given, [])


def _arranged(
    files: Mapping[str, bytes],
    submit: Sequence[str],
    provided: Collection[str],
    asked: Mapping[str, set[str]],
) -> Work:
    work = Work()
    found = {wanted: candidates(files, wanted) for wanted in submit}
    claimed = {name for names in found.values() for name in names}
    given = {_plain(name) for name in provided}
    spare = [name for name in files if name not in claimed and _plain(name) not in given]
    unopened = [name for name in spare if name.lower().endswith(_OTHER_ARCHIVES)]
    chosen = {}
    for wanted, names in found.items():
        if not names and not is_pattern(wanted):
            names = _stand_ins({n: files[n] for n in spare}, wanted, submit, asked.get(wanted))
        if not names and unopened:
            work.unclear[wanted] = f"{unopened[0]} cannot be opened. Unpack it, or hand in a zip."
        elif not names and files and all(name.lower().endswith(_PAGES) for name in files):
            work.unclear[wanted] = f"{min(files)} is a link or a page. Hand in {wanted} itself."
        elif not names:
            work.missing.append(wanted)
        elif is_pattern(wanted):
            work.files.update({PurePosixPath(name).name: files[name] for name in names})
        elif name := _choose(work, files, wanted, names):
            chosen[name] = wanted.endswith(".py")
    _add_neighbours(work, files, spare, [n for n in chosen if chosen[n]] or list(chosen)[:1])
    return work


def _stand_ins(
    spare: Mapping[str, bytes], wanted: str, submit: Sequence[str], asked: set[str] | None
) -> list[str]:
    """What could be `wanted`: by a like name, by what it defines, or as its kind's only file."""
    suffix = PurePosixPath(wanted).suffix
    kind = _of_kind(spare, suffix)
    if named := renamed(spare, wanted):
        return named
    if asked and (defining := [n for n in kind if asked & _defined_as(wanted, n, spare[n])]):
        return defining
    return kind if len(_of_kind(submit, suffix)) == len(kind) == 1 else []


def _defined_as(wanted: str, name: str, content: bytes) -> set[str]:
    with suppress(ValueError):  # a broken notebook
        return defined_in(modules_of(content, wanted)[wanted] if _is_notebook(name) else content)
    return set()


def _is_notebook(name: str) -> bool:
    return name.lower().endswith(".ipynb")


def _add_neighbours(
    work: Work, files: Mapping[str, bytes], spare: list[str], chosen: list[str]
) -> None:
    """What lies beside or below the chosen files keeps its place there, so that imports work."""
    homes = {name.removesuffix(PurePosixPath(name).name) for name in chosen} or {""}
    for home in sorted(homes, key=lambda home: (home.count("/"), home)):
        below = [name for name in chosen if "/" in name.removeprefix(home)]
        beside = {n.removeprefix(home): files[n] for n in (*spare, *below) if n.startswith(home)}
        for name, content in beside.items():
            work.files.setdefault(name, content)
        for name, content in sorted(beside.items(), reverse=True):
            if name.endswith(".py"):  # helper-1.py is still imported as helper
                work.files.setdefault(f"{_COPY.sub('', name.removesuffix('.py'))}.py", content)


def _choose(work: Work, files: Mapping[str, bytes], wanted: str, names: list[str]) -> str:
    """Put the one candidate into `work`, and give its name; or say why there is not one."""
    depth = min(name.count("/") for name in names)
    nearest = [name for name in names if name.count("/") == depth]
    # The very file asked for, at the top, outranks drafts kept in folders below it.
    rivals = nearest if wanted in nearest else names
    if len({files[name] for name in rivals}) > 1:
        work.unclear[wanted] = f"{' and '.join(rivals[:5])} could each be {wanted}. Keep only one."
        return ""
    chosen = nearest[0]
    if wanted.endswith(".py") and _is_notebook(chosen):
        try:
            work.files = modules_of(files[chosen], wanted) | work.files
        except ValueError as error:
            work.unclear[wanted] = f"{chosen}: {error}"
            return ""
    else:
        work.files[wanted] = files[chosen]
    if PurePosixPath(chosen).name != PurePosixPath(wanted).name or rivals != names:
        work.notes.append(f"{chosen} was read as {wanted}.")
    work.origins[wanted] = PurePosixPath(chosen).name
    return chosen
