"""The start of a handout's checker. It unpacks itself, finds its libraries, and runs the checks.

It runs on whatever Python a student has, so it uses only the standard library and plain syntax.
"""

import hashlib
import os
import re
import subprocess
import sys
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

CACHE = Path.home() / ".cache" / "fairmark"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def _unpacked(checker: Path) -> Path:
    folder = CACHE / f"checks-{_digest(checker.read_bytes())}"
    if not folder.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        draft = tempfile.mkdtemp(dir=CACHE)
        with zipfile.ZipFile(checker) as archive:
            archive.extractall(draft)
        os.rename(draft, folder)
    return folder


def _has_the_libraries(requirements: str, constraints: str) -> bool:
    """Whether this Python has the pinned versions already."""
    from importlib import metadata

    pins = set(re.findall(r"\S+==\S+", constraints))
    with suppress(metadata.PackageNotFoundError):
        needed = [r for r in requirements.splitlines() if sys.platform in r or ";" not in r]
        names = [re.split(r"[^\w.-]", requirement)[0] for requirement in needed]
        return all(f"{name}=={metadata.version(name)}" in pins for name in names)
    return False


def _python_for(folder: Path) -> str:
    files = [folder / "requirements.txt", folder / "constraints.txt"]
    texts = [file.read_text(encoding="utf-8") for file in files]
    if _has_the_libraries(*texts):
        return sys.executable
    environment = CACHE / f"python-{_digest(repr([sys.version, texts]).encode())}"
    python = str(environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
    if not (environment / "ready").exists():
        print(f"Installing the checks' libraries in {environment} (once).", file=sys.stderr)
        install = ["install", "--quiet", "--prefer-binary", "-r", files[0], "-c", files[1]]
        for command in (
            [sys.executable, "-I", "-m", "venv", "--clear", environment],
            [python, "-I", "-m", "pip", *install],
        ):
            if subprocess.call(list(map(str, command))):
                sys.exit("The libraries could not be installed; the reason is above.")
        (environment / "ready").touch()
    return python


def main() -> int:
    if sys.version_info[:2] < (3, 10):  # noqa: UP036
        sys.exit("The checks need Python 3.10 or later.")
    checker = Path(__file__).parent.resolve()
    folder = _unpacked(checker)
    start = (
        f"import sys; sys.path[0] = {str(folder / 'engine')!a}; "
        "from fairmark.ship.practice import main; "
        f"sys.exit(main({str(folder)!a}, {str(checker.parent)!a}, sys.argv[1:]))"
    )
    with suppress(KeyboardInterrupt):
        return subprocess.call([_python_for(folder), "-E", "-c", start, *sys.argv[1:]])
    return 130


if __name__ == "__main__":
    sys.exit(main())
