"""Which files a sandbox needs, and Landlock to keep it to those."""

import os
import stat
import sys
from pathlib import PurePath

import py_landlock as landlock
from py_landlock import AccessFs
from py_landlock.abi import get_supported_fs, get_supported_scope

import fairmark

_SYSTEM = (
    *("/usr/bin", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/share", "/bin", "/lib"),
    *("/lib64", "/etc/ld.so.cache", "/etc/alternatives", "/etc/mime.types"),
)
DEVICES = ("/dev/null", "/dev/zero", "/dev/urandom")
# Libraries read these if they exist. In the view they don't.
_HARDWARE = ("/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu", "/sys/fs/cgroup")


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


def restrict(runtime: list[str], scratch: str, version: int) -> None:
    abi = landlock.ABIVersion(version)
    everything = int(get_supported_fs(abi))
    attributes = landlock.RulesetAttr(everything, 0, get_supported_scope(abi))
    ruleset = landlock.create_ruleset(attributes)
    read = int(AccessFs.READ_FILE | AccessFs.EXECUTE)
    rights = dict.fromkeys((*runtime, *_HARDWARE), read)
    rights |= dict.fromkeys(DEVICES, int(AccessFs.READ_FILE | AccessFs.WRITE_FILE))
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
