"""Finding the files that a rubric asks for among those that were handed in."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath

from fairmark.intake.names import COPY, candidates, is_pattern, of_kind, plain_name, renamed
from fairmark.intake.notebook import modules_of
from fairmark.intake.sources import defined_in, imports, lines_added, out_of_package, python_sources

_OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
_PAGES = (".html", ".htm", ".url", ".webloc")
BARELY_BEGUN = 3  # lines added to a starter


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

    An untouched starter gives way to any other file that could be the work. If it is barely
    begun, a person chooses.
    """
    work = _arranged(files, submit, provided, asked)
    for wanted in filter(starters.__contains__, submit):
        starter = starters[wanted]
        added = {name: lines_added(files[name], starter) for name in candidates(files, wanted)}
        least = min(added.values(), default=BARELY_BEGUN + 1)
        if least > BARELY_BEGUN:
            continue
        others = {name: content for name, content in files.items() if added.get(name) != least}
        rival, names = _arranged(others, submit, provided, asked), defined_in(starter)
        code, begun = rival.files.get(wanted, b""), min(added, key=added.__getitem__)
        is_work = lines_added(code, starter) > 2 * least and (not names or names & defined_in(code))
        origin = rival.origins.get(wanted, "")
        if least and is_work and not imports(files[begun], origin):
            work.unclear[wanted] = _either([begun, origin], wanted)
        elif not least and (is_work or wanted in rival.unclear):
            rival.notes.append(f"{begun} is the untouched starter, so it was not read.")
            files, work = others, rival
    return work


def _either(names: Sequence[str], wanted: str) -> str:
    return f"{' and '.join(names[:5])} could each be {wanted}. Keep only one."


def _arranged(
    files: Mapping[str, bytes],
    submit: Sequence[str],
    provided: Collection[str],
    asked: Mapping[str, set[str]],
) -> Work:
    work = Work()
    found = {wanted: candidates(files, wanted) for wanted in submit}
    claimed = {name for names in found.values() for name in names}
    given = {plain_name(name) for name in provided}
    spare = [name for name in files if name not in claimed and plain_name(name) not in given]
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
    modules = {name[:-3] for name in (*work.files, *provided) if name.endswith(".py")}
    for name, code in work.files.items():
        if name.endswith(".py") and "/" not in name:
            origin = work.origins.get(name) or next(iter(chosen), "")
            work.files[name] = out_of_package(code, origin.rpartition("/")[0], modules)
    return work


def _stand_ins(
    spare: Mapping[str, bytes], wanted: str, submit: Sequence[str], asked: set[str] | None
) -> list[str]:
    """What could be `wanted`: by a like name, by what it defines, or as its kind's only file."""
    suffix = PurePosixPath(wanted).suffix
    kind = of_kind(spare, suffix)
    if named := renamed(spare, wanted):
        return named
    if asked and (defining := [n for n in kind if asked & _defined_as(wanted, n, spare[n])]):
        return defining
    return kind if len(of_kind(submit, suffix)) == len(kind) == 1 else []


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
                work.files.setdefault(f"{COPY.sub('', name.removesuffix('.py'))}.py", content)


def _choose(work: Work, files: Mapping[str, bytes], wanted: str, names: list[str]) -> str:
    """Put the one candidate into `work`, and give its name; or say why there is not one."""
    depth = min(name.count("/") for name in names)
    nearest = [name for name in names if name.count("/") == depth]
    # The very file asked for, at the top, outranks drafts kept in folders below it.
    rivals = nearest if wanted in nearest else names
    if len({files[name] for name in rivals}) > 1:
        work.unclear[wanted] = _either(rivals, wanted)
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
    if PurePosixPath(chosen).name != PurePosixPath(wanted).name:
        work.notes.append(f"{chosen} was read as {wanted}.")
    if drafts := [name for name in names if files[name] != files[chosen]]:
        work.notes.append(f"{chosen} was read, and not {' or '.join(drafts[:5])}.")
    work.origins[wanted] = chosen
    return chosen
