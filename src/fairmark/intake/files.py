"""Reading a folder or a zip that anyone may have made.

Nothing is unpacked to disk and no link is followed, so no name can reach outside.
"""

import io
import os
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from fairmark.errors import UsageError
from fairmark.intake.submission import Submission

MAX_BYTES = 50_000_000  # of one submission, unpacked
MAX_FILES = 2_000  # in one submission
MAX_LISTED = 500_000  # names in one folder or zip, which may be a whole class
MAX_ZIP_DEPTH = 3
_JUNK = {"__MACOSX", "__pycache__", "node_modules", "site-packages", "venv", "Thumbs.db"}
_DAMAGED = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error)


class Unreadable(UsageError):
    """Files that are damaged, or over a limit."""


@dataclass(frozen=True)
class Tree:
    """The files of a folder or a zip: listed now, read when asked."""

    names: list[str]
    open: Callable[[str], IO[bytes]]
    refused: tuple[str, ...] = ()  # links, devices, and names that point outside

    def read(self, name: str, limit: int = MAX_BYTES) -> bytes:
        try:
            with self.open(name) as file:
                # In pieces, because one read would reserve the whole limit.
                content = bytearray()
                while len(content) <= limit and (piece := file.read(1 << 16)):
                    content += piece
        except _DAMAGED as error:
            raise Unreadable(f"{name} cannot be read: {error}") from None
        if len(content) > limit:
            raise Unreadable(f"The work is over the limit of {MAX_BYTES // 10**6} MB, at {name}.")
        return bytes(content)


def _is_junk(part: str) -> bool:
    return part in _JUNK or part.startswith(".")


def _walk(folder: Path) -> Iterator[tuple[str, bool]]:
    """Each name below a folder, and whether it is a regular file."""
    waiting = [""]
    while waiting:
        prefix = waiting.pop()
        with os.scandir(folder / prefix) as entries:
            for entry in entries:
                if _is_junk(entry.name):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(f"{prefix}{entry.name}/")
                else:
                    yield prefix + entry.name, entry.is_file(follow_symlinks=False)


def _folder_tree(folder: Path) -> Tree:
    names: list[str] = []
    refused: list[str] = []
    for name, regular in _walk(folder):
        (names if regular else refused).append(name)
        if len(names) > MAX_LISTED:
            raise Unreadable(f"{folder} holds over {MAX_LISTED:,} files.")
    return Tree(sorted(names), lambda name: (folder / name).open("rb"), tuple(sorted(refused)))


def zip_tree(source: Path | IO[bytes], label: str) -> Tree:
    try:
        archive = zipfile.ZipFile(source)
    except _DAMAGED as error:
        raise Unreadable(f"{label} is not a readable zip: {error}") from None
    if len(archive.infolist()) > MAX_LISTED:
        raise Unreadable(f"{label} holds over {MAX_LISTED:,} files.")
    members: dict[str, zipfile.ZipInfo] = {}
    refused = []
    for member in archive.infolist():
        written = member.filename.replace("\\", "/")
        parts = [part for part in written.split("/") if part not in ("", ".")]
        # Other methods expand a whole block at once, before any limit can apply.
        bounded = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        if ".." in parts or written.startswith("/") or stat.S_ISLNK(member.external_attr >> 16):
            refused.append(written)
        elif not parts or written.endswith("/") or any(map(_is_junk, parts)):
            continue
        elif not bounded:
            raise Unreadable(f"{label} uses unusual compression. Zip it again with Deflate.")
        elif members.setdefault("/".join(parts), member).CRC != member.CRC:
            raise Unreadable(f"{label} holds two different files named {written}.")
    return Tree(sorted(members), lambda name: archive.open(members[name]), tuple(refused))


def open_tree(path: Path) -> Tree:
    if path.is_dir():
        return _folder_tree(path)
    if not path.is_file():
        raise UsageError(f"{path} is not a file or a folder.")
    if path.suffix.lower() == ".zip":
        return zip_tree(path, path.name)
    return Tree([path.name], lambda name: path.open("rb"))


def gather(tree: Tree, names: Mapping[str, str]) -> dict[str, bytes]:
    """One submission's files, with inner zips unpacked. `names` maps ours to the tree's."""
    files: dict[str, bytes] = {}
    room, slots = MAX_BYTES, MAX_FILES

    def add(tree: Tree, names: Mapping[str, str], depth: int) -> None:
        nonlocal room, slots
        if (slots := slots - len(names)) < 0:
            raise Unreadable(f"The work is over the limit of {MAX_FILES:,} files.")
        for name, source in names.items():
            content = tree.read(source, room)
            room -= len(content)
            if not name.lower().endswith(".zip"):
                files[name] = content
            elif depth == MAX_ZIP_DEPTH:
                raise Unreadable(f"{name} is inside more than {MAX_ZIP_DEPTH} zips.")
            else:
                inner = zip_tree(io.BytesIO(content), name)
                add(inner, {f"{name}/{member}": member for member in inner.names}, depth + 1)

    add(tree, names, 0)
    return files


def refusals(names: tuple[str, ...]) -> tuple[str, ...]:
    """Flags for what was left unread."""
    return tuple(f"{name} was ignored: it is a link, or points outside." for name in names[:10])


def read_submission(path: Path, name: str | None = None) -> Submission:
    """A file, folder or zip, as one student's work."""
    name = name or (path.resolve().name if path.is_dir() else path.stem)
    try:
        tree = open_tree(path)
        files = gather(tree, {member: member for member in tree.names})
    except Unreadable as error:
        return Submission(name, {}, unreadable=str(error))
    return Submission(name, files, flags=refusals(tree.refused))
