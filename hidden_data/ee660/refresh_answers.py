"""Repeat the reference's experiment, and put its results in the reference's answers.yaml.

Run this after replacing the data files in handouts/ee660/. It takes a few minutes.
"""

import io
import runpy
import shutil
import tempfile
from contextlib import redirect_stdout
from os import chdir
from pathlib import Path

import matplotlib
import numpy as np

COURSE = Path(__file__).resolve().parents[2]
REFERENCE = COURSE / "reference" / "ee660"
BEGIN, END = "# BEGIN SOLUTION\n", "# END SOLUTION\n"

if __name__ == "__main__":
    matplotlib.use("Agg")
    np.random.seed(660)
    with tempfile.TemporaryDirectory() as scratch, redirect_stdout(io.StringIO()) as results:
        chdir(shutil.copytree(COURSE / "handouts" / "ee660", scratch, dirs_exist_ok=True))
        runpy.run_path(str(REFERENCE / "wifi.py"), run_name="__main__")
        chdir(COURSE)
    answers = REFERENCE / "answers.yaml"
    written, _, _ = answers.read_text().rpartition(BEGIN)
    answers.write_text(written + BEGIN + results.getvalue() + END)
