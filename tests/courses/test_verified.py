"""Every assignment passes `verify`, which grades its reference and all its samples too."""

import pytest
from support import ROOT, fairmark

from fairmark.course import Course


@pytest.mark.parametrize("name", Course(ROOT).specs())
def test_an_assignment_is_verified(name, tmp_path):
    done = fairmark("verify", name, "--course", ROOT, "--results", tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.splitlines()[-1].startswith(f"{name}: verified")
