"""A root folder for sandboxes that holds only the runtime, built in a mount namespace."""

import os
from contextlib import suppress

from fairmark.sandbox.confine import libc
from fairmark.sandbox.confine.files import DEVICES
from fairmark.sandbox.scratch import MAX_SCRATCH_BYTES, MAX_SCRATCH_FILES

_RDONLY, _NOSUID, _NODEV, _NOEXEC, _REMOUNT = 1, 2, 4, 8, 32
_BIND, _RECURSIVE, _PRIVATE = 1 << 12, 1 << 14, 1 << 18
_DETACH = 2


def _mount(source: str, target: str, flags: int, kind: str = "", options: str = "") -> None:
    paths = os.fsencode(source), os.fsencode(target)
    libc.call("mount", *paths, kind.encode(), flags, options.encode())


def _unshare_mounts() -> None:
    user, group = os.geteuid(), os.getegid()
    libc.call("unshare", libc.CLONE_NEWNS | (libc.CLONE_NEWUSER if user else 0))
    maps = {"setgroups": "deny", "uid_map": f"{user} {user} 1", "gid_map": f"{group} {group} 1"}
    for name, line in maps.items() if user else ():
        with open(f"/proc/self/{name}", "w") as file:
            file.write(line)


class View:
    """With `scratches`, it uses only the plain binds that gVisor has.

    Those are not read-only, and all sandboxes share them, so each must then be a user of its own.
    """

    def __init__(self, mount_point: str, runtime: list[str], scratches: str | None) -> None:
        self._mount_point, self._is_plain = mount_point, bool(scratches)
        _unshare_mounts()
        try:
            _mount("none", "/", _RECURSIVE | _PRIVATE)
        except OSError:
            if not self._is_plain:
                raise
        _mount("tmpfs", mount_point, _NOSUID, "tmpfs", "mode=755")
        root = f"{mount_point}/root"
        os.makedirs(f"{root}/scratch")
        try:
            for path in (*runtime, *DEVICES):
                self._bind(path, root + path, read_only=path in runtime)
            if scratches:
                _mount(scratches, f"{root}/scratch", _BIND)
            else:
                _mount("none", mount_point, _REMOUNT | _BIND | _RDONLY | _NOSUID)
            self._root = os.open(root, os.O_RDONLY)
        finally:
            # Covered, so that nothing that clears temporary folders can walk into the runtime.
            _mount("tmpfs", mount_point, _NOSUID, "tmpfs", "mode=755")

    def _bind(self, path: str, target: str, read_only: bool) -> None:
        os.makedirs(target if os.path.isdir(path) else os.path.dirname(target), exist_ok=True)
        if not os.path.isdir(path):
            open(target, "x").close()
        _mount(path, target, _BIND if self._is_plain else _BIND | _RECURSIVE)
        if read_only and not self._is_plain:
            # A user namespace may not clear the flags that the host set.
            kept = os.statvfs(path).f_flag & (_NODEV | _NOEXEC)
            _mount("none", target, _REMOUNT | _BIND | _RDONLY | _NOSUID | kept)

    def enter(self, scratch: str) -> str:
        """Make it this process's root, and give the scratch folder's name there."""
        os.fchdir(self._root)
        os.close(self._root)
        if self._is_plain:
            os.chroot(".")
            return f"/scratch/{os.path.basename(scratch)}"
        libc.call("unshare", libc.CLONE_NEWNS)
        options = f"mode=700,size={MAX_SCRATCH_BYTES},nr_inodes={MAX_SCRATCH_FILES}"
        _mount("tmpfs", "scratch", _NOSUID | _NODEV, "tmpfs", options)
        os.chroot(".")
        return "/scratch"

    def close(self) -> None:
        with suppress(OSError):
            for _ in ("the cover", "the view"):
                libc.call("umount2", os.fsencode(self._mount_point), _DETACH)
            os.rmdir(self._mount_point)


def build_view(mount_point: str, runtime: list[str], scratches: str | None) -> View | None:
    """The best view that this host allows. Give `scratches` only if a plain one will do."""
    os.mkdir(mount_point)
    # A user namespace cannot be left, so a throwaway process finds out whether it all works.
    if (child := os.fork()) == 0:
        try:
            View(mount_point, runtime, None).enter("")
            os._exit(0)
        finally:
            os._exit(1)
    works = os.waitpid(child, 0)[1] == 0
    with suppress(OSError):
        if works or scratches:
            return View(mount_point, runtime, None if works else scratches)
    return None
