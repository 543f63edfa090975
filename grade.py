#!/usr/bin/env python3
"""Run Fairmark from this checkout, building its environment on first use."""

import os
import sys
import zlib
from importlib.util import find_spec

ROOT = os.path.dirname(os.path.abspath(__file__))
ENVIRONMENT = os.path.join(ROOT, ".venv")
PYTHON = os.path.join(ENVIRONMENT, r"Scripts\python.exe" if os.name == "nt" else "bin/python")
PINS = os.path.join(ROOT, "src", "fairmark", "pinned-requirements.txt")


def build_environment() -> None:
    """Install the pinned libraries, unless that was done for this very project and folder."""
    with open(PINS, "rb") as pins, open(os.path.join(ROOT, "pyproject.toml"), "rb") as project:
        inputs = pins.read() + project.read() + os.fsencode(ROOT)
    stamp = os.path.join(ENVIRONMENT, f"built-{zlib.crc32(inputs)}")
    if os.path.exists(stamp):
        return
    import subprocess

    print(f"Building Fairmark's environment in {ENVIRONMENT} (once).", file=sys.stderr)
    install = [PYTHON, "-m", "pip", "install", "--quiet", "--constraint", PINS]
    for command in (
        [sys.executable, "-m", "venv", "--clear", ENVIRONMENT],
        [*install, "--editable", ".[course,desk,cluster]"],
        [PYTHON, "-m", "compileall", "-q", "src"],
    ):
        if subprocess.run(command, cwd=ROOT, stdout=sys.stderr).returncode:
            print("The environment could not be built; the reason is above.", file=sys.stderr)
            sys.exit(2)
    open(stamp, "w").close()


def main() -> int:
    if find_spec("fairmark"):
        from fairmark import cli

        return cli.main()
    if sys.prefix == ENVIRONMENT:
        print(f"{ENVIRONMENT} is damaged. Delete it, and it will be built again.", file=sys.stderr)
        return 2
    build_environment()
    command = [PYTHON, os.path.abspath(__file__), *sys.argv[1:]]
    if os.name != "nt":
        os.execv(PYTHON, command)
    import subprocess

    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main())
