"""A slip after -o destroys no file, and puts nothing where students would get it."""

import zipfile

from support import fairmark, write

RUBRIC = """
    title: Sums
    submit: [sums.py]
    total: 4
    checks:
      double: {points: 4, same_as_reference: [double(3)]}
"""
RIGHT = "def double(x):\n    return 2 * x\n"


def test_only_our_own_zips_are_replaced(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, {"specs/sums.yaml": RUBRIC, "reference/sums/sums.py": RIGHT})
    with zipfile.ZipFile("submissions.zip", "w") as export:
        export.writestr("ann/sums.py", RIGHT)
    before = (tmp_path / "submissions.zip").read_bytes()
    for command in ("handout", "gradescope"):
        refused = fairmark(command, "sums", "-o", "submissions.zip")
        assert refused.returncode == 2 and "Choose another name" in refused.stderr
    assert (tmp_path / "submissions.zip").read_bytes() == before

    for command in ("handout", "gradescope", "export", "report"):
        refused = fairmark(command, "sums", "-o", "handouts/sums/made")
        assert refused.returncode == 2 and "is in handouts/" in refused.stderr
    assert not (tmp_path / "handouts").exists()

    for _ in range(2):
        assert fairmark("gradescope", "sums", "-o", "bundle.zip").returncode == 0
