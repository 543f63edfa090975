"""Installed away from the checkout, `fairmark` grades a course folder."""

import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from support import ROOT, TREES, json_lines


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_fairmark_grades_a_course(tmp_path, source):
    project = tmp_path / "project"
    shutil.copytree(ROOT / "src", project / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, project)
    pip = [sys.executable, "-m", "pip"]
    if source == "wheel":
        run(*pip, "wheel", "--no-deps", "--no-build-isolation", "-w", tmp_path, project)
        (target,) = tmp_path.glob("*.whl")
    else:
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        for step in (["init"], ["add", "."], [*identity, "commit", "-m", "Release"]):
            run("git", *step, cwd=project)
        target = f"git+{project.as_uri()}"
    environment = tmp_path / "environment"
    run(sys.executable, "-m", "venv", "--without-pip", environment)
    # It borrows our libraries, but not our editable install: a .pth file is not read through one.
    (site,) = environment.glob("lib/*/site-packages")
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    install = ["install", "--no-deps", "--no-build-isolation", "--ignore-installed", "--no-compile"]
    run(*pip, "--python", environment / "bin/python", *install, target)
    shutil.rmtree(project)
    course = shutil.copytree(TREES, tmp_path / "course")
    where = run(
        environment / "bin/python", "-c", "import fairmark; print(fairmark.__file__)", cwd=course
    )
    assert Path(where.stdout).is_relative_to(site)
    graded = run(environment / "bin/fairmark", "reference/trees", "--json", cwd=course)
    assert json_lines(graded)[0]["score"] == 40
