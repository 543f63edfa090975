"""Which files a sandbox can reach: a private view of the disk, and Landlock on top."""

import os
import stat
import sys
from pathlib import PurePath

import py_landlock as landlock
from py_landlock import AccessFs
from py_landlock.abi import get_supported_fs, get_supported_scope

import fairmark
from fairmark.sandbox.confine import libc

_SYSTEM = (
    *("/usr/bin", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/share", "/bin", "/lib"),
    *("/lib64", "/etc/ld.so.cache", "/etc/alternatives", "/etc/mime.types"),
)
_DEVICES = ("/dev/null", "/dev/zero", "/dev/urandom")
# Libraries read these if they exist. In the view they don't.
_HARDWARE = ("/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu", "/sys/fs/cgroup")
_RDONLY, _NOSUID, _NODEV, _NOEXEC, _REMOUNT = 1, 2, 4, 8, 32
_BIND, _RECURSIVE, _PRIVATE = 1 << 12, 1 << 14, 1 << 18
_DETACH = 2
SCRATCH_IN_VIEW = "/scratch"


def runtime_paths() -> list[str]:
    """What Python and its libraries need to read."""
    prefixes = [
        os.path.join(prefix, part)
        for prefix in (sys.prefix, sys.base_prefix)
        for part in ("bin", "lib", "lib64", "pyvenv.cfg")
    ]
    everything = {*_SYSTEM, *prefixes, *sys.path, *fairmark.__path__}
    paths = sorted(path for path in everything if os.path.isabs(path) and os.path.exists(path))
    return [p for p in paths if not any(p.startswith(f"{outer}/") for outer in paths)]


def open_to_all(paths: list[str], in_view: bool) -> bool:
    """Whether any user could read these. The view has its own folders above them."""
    above = [] if in_view else [folder for path in paths for folder in PurePath(path).parents]
    return all(os.stat(folder).st_mode & stat.S_IXOTH for folder in above) and all(
        os.stat(path).st_mode & stat.S_IROTH for path in (*paths, os.__file__, __file__)
    )


def _mount(source: str, target: str, flags: int, kind: str = "", options: str = "") -> None:
    libc.call(
        "mount", os.fsencode(source), os.fsencode(target), kind.encode(), flags, options.encode()
    )


def _unshare_mounts() -> None:
    user, group = os.geteuid(), os.getegid()
    libc.call("unshare", libc.CLONE_NEWNS | (libc.CLONE_NEWUSER if user else 0))
    maps = {"setgroups": "deny", "uid_map": f"{user} {user} 1", "gid_map": f"{group} {group} 1"}
    for name, line in maps.items() if user else ():
        with open(f"/proc/self/{name}", "w") as file:
            file.write(line)
    _mount("none", "/", _RECURSIVE | _PRIVATE)


def _mount_view(view: str, runtime: list[str]) -> None:
    _unshare_mounts()
    _mount("tmpfs", view, _NOSUID, "tmpfs", "mode=755")
    os.mkdir(view + SCRATCH_IN_VIEW)
    for path in (*runtime, *_DEVICES):
        target = view + path
        os.makedirs(target if os.path.isdir(path) else os.path.dirname(target), exist_ok=True)
        if not os.path.isdir(path):
            open(target, "x").close()
        _mount(path, target, _BIND | _RECURSIVE)
        if path in runtime:
            # A user namespace may not clear the flags that the host set.
            kept = os.statvfs(path).f_flag & (_NODEV | _NOEXEC)
            _mount("none", target, _REMOUNT | _BIND | _RDONLY | _NOSUID | kept)
    _mount("none", view, _REMOUNT | _BIND | _RDONLY | _NOSUID)


def build_view(view: str, runtime: list[str]) -> str | None:
    """Mount a root folder that holds only the runtime, if this host allows it."""
    os.mkdir(view)
    # A namespace cannot be left, so a throwaway process finds out whether it all works.
    if (child := os.fork()) == 0:
        try:
            _mount_view(view, runtime)
            enter_view(view, 4096)
            os._exit(0)
        finally:
            os._exit(1)
    if os.waitpid(child, 0)[1]:
        return None
    _mount_view(view, runtime)
    return view


def remove_view(view: str) -> None:
    libc.call("umount2", os.fsencode(view), _DETACH)


def enter_view(view: str, size: int) -> str:
    """Make the view this process's root, with a scratch folder that vanishes with it."""
    libc.call("unshare", libc.CLONE_NEWNS)
    options = f"mode=700,size={size},nr_inodes=10000"
    _mount("tmpfs", view + SCRATCH_IN_VIEW, _NOSUID | _NODEV, "tmpfs", options)
    os.chroot(view)
    return SCRATCH_IN_VIEW


def restrict(runtime: list[str], scratch: str, version: int) -> None:
    abi = landlock.ABIVersion(version)
    everything = int(get_supported_fs(abi))
    attributes = landlock.RulesetAttr(everything, 0, get_supported_scope(abi))
    ruleset = landlock.create_ruleset(attributes)
    read = int(AccessFs.READ_FILE | AccessFs.EXECUTE)
    rights = dict.fromkeys((*runtime, *_HARDWARE), read)
    rights |= dict.fromkeys(_DEVICES, int(AccessFs.READ_FILE | AccessFs.WRITE_FILE))
    for path, allowed in (rights | {scratch: everything}).items():
        try:
            descriptor = os.open(path, os.O_PATH)
        except OSError:
            continue
        if stat.S_ISDIR(os.fstat(descriptor).st_mode):
            allowed |= AccessFs.READ_DIR.value
        landlock.add_rule(ruleset, landlock.PathBeneathAttr(allowed, descriptor))
        os.close(descriptor)
    landlock.restrict_self(ruleset, None)
    os.close(ruleset)
