"""The tutorial's commands and files, exactly as written."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from support import ROOT, write


def test_the_tutorial_ends_in_a_verified_gradescope_zip(tmp_path):
    folder = shutil.copytree(ROOT / "docs/tutorial", tmp_path / "course")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    blocks = re.findall(r"```(\w+) ?(.*)\n([^`]*)```", (ROOT / "docs/tutorial.md").read_text())
    printed = []
    for language, file, text in blocks:
        if language == "yaml":
            write(folder, {file: text})
            continue
        done = subprocess.run(
            ["bash", "-ec", text],
            cwd=folder,
            env=os.environ | {"PATH": path},
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == 0, text + done.stdout + done.stderr
        printed.append(done.stdout)
    drafted, _, sam, verified, mutated, _ = printed

    assert "50 / 50" in drafted
    assert "16 / 20" in sam and "This is the total loss." in sam
    assert "logistic: verified, with 1 piece of advice." in verified
    assert "+ return (sigmoid(X @ w) > 0.5).astype(int)" in verified
    assert "(100%), with 1 equivalent set aside" in mutated
    assert len((folder / "specs/logistic.yaml").read_text().splitlines()) <= 40
    assert "run_autograder" in zipfile.ZipFile(folder / "autograder.zip").namelist()
    with zipfile.ZipFile(folder / "handout.zip") as handout:
        [starter] = [name for name in handout.namelist() if name.endswith("logistic.py")]
        assert b"def sigmoid(z)" in handout.read(starter)
        assert b"np.exp" not in handout.read(starter)
