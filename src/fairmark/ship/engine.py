"""Fairmark itself and the libraries it needs, taken from this installation with no network."""

import base64
import hashlib
import re
import sys
from importlib import metadata
from pathlib import Path

import fairmark
from fairmark.course import read_folder
from fairmark.errors import UsageError
from fairmark.rubric.model import Rubric
from fairmark.sandbox.libraries import module_of
from fairmark.ship.archive import under, zipped

PACKAGE = Path(fairmark.__file__).parent
WHEEL = f"fairmark-{fairmark.__version__}-py3-none-any.whl"


def engine_files() -> dict[str, bytes]:
    return under("fairmark", read_folder(PACKAGE))


def wheel() -> bytes:
    installed = metadata.distribution("fairmark")
    info = f"fairmark-{fairmark.__version__}.dist-info"
    tags = "Wheel-Version: 1.0\nGenerator: fairmark\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    files = engine_files() | {f"{info}/WHEEL": tags.encode()}
    for name in ("METADATA", "entry_points.txt"):
        files[f"{info}/{name}"] = (installed.read_text(name) or "").encode()
    record = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items()]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()
    return zipped(files)


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")


def requirement_files(rubric: Rubric) -> dict[str, bytes]:
    """What to install, and the exact version of that and of what it brings, for every Python."""
    pins = (PACKAGE / "pinned-requirements.txt").read_text(encoding="utf-8").splitlines()
    pinned = {pin.partition("==")[0] for pin in pins}
    chosen = {_normal(name): version for name, version in rubric.gradescope.versions.items()}
    if clash := sorted(chosen.keys() & pinned):
        raise UsageError(f"gradescope.versions: Fairmark pins {clash[0]} itself. Remove it there.")
    libraries = [
        _distribution(name)
        for name in rubric.requires
        if name.partition(".")[0] not in sys.stdlib_module_names
    ]
    versions = {name: metadata.version(name) for name in libraries if name not in pinned} | chosen
    # A local build such as 2.4.1+cpu is on no index.
    pins += [f"{name}=={version.partition('+')[0]}" for name, version in versions.items()]
    files = {"requirements.txt": [*_dependencies(), *libraries], "constraints.txt": pins}
    return {name: "".join(f"{line}\n" for line in lines).encode() for name, lines in files.items()}


def _dependencies() -> list[str]:
    # A checkout's installed metadata stays as it was when the environment was built.
    if PACKAGE.parent.name == "src" and (project := PACKAGE.parents[1] / "pyproject.toml").exists():
        if sys.version_info >= (3, 11):
            import tomllib
        else:
            import tomli as tomllib  # pytest brings it

        return list(tomllib.loads(project.read_text(encoding="utf-8"))["project"]["dependencies"])
    return [line for line in metadata.requires("fairmark") or [] if "extra ==" not in line]


def _normal(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _distribution(required: str) -> str:
    """The name by which a required library is installed."""
    if any(metadata.distributions(name=required)):
        return _normal(required)
    if owners := metadata.packages_distributions().get(module_of(required).partition(".")[0]):
        return _normal(owners[0])
    raise UsageError(f"The rubric requires {required}, which is not installed here. Install it.")
