import random

import pytest

from fairmark.errors import UsageError
from fairmark.rubric.starter import starter_files
from fairmark.ship.leaks import find_leaks

REFERENCE = "reference/sums/sums.py"
FENCED = "def f():\n    {}\n    return 1\n    {}\n"


def test_the_starter_keeps_what_is_given_and_nothing_else(sums, tmp_path):
    starters = starter_files(sums(tmp_path))
    names = {}
    exec(starters["sums.py"], names)
    assert names["mean"]([1, 2]) == 0
    assert names["total"].__doc__ == "The sum."
    with pytest.raises(NotImplementedError):
        names["total"]([1])
    assert b"SOLUTION" not in starters["sums.py"]
    assert starters["answers.yaml"] == b"root:\n"


@pytest.mark.parametrize(("ending", "encoding"), [("\r\n", "utf-8-sig"), ("\r", "utf-16")])
def test_a_reference_saved_another_way_gives_the_same_starter(sums, tmp_path, ending, encoding):
    clean = sums(tmp_path / "a")
    saved = clean.reference["sums.py"].decode().replace("\n", ending).encode(encoding)
    assert starter_files(sums(tmp_path / "b", files={REFERENCE: saved})) == starter_files(clean)


def test_hidden_methods_and_helpers_leave_a_module_that_imports(sums, tmp_path):
    source = "# BEGIN SOLUTION\nK = 1\n# END SOLUTION\nclass A:\n"
    source += "    # BEGIN SOLUTION\n    def f(self): ...\n    # END SOLUTION\n"
    names = {}
    exec(starter_files(sums(tmp_path, files={REFERENCE: source}))["sums.py"], names)
    assert "K" not in names and not hasattr(names["A"], "f")


def test_a_file_without_markers_is_not_handed_out(sums, tmp_path):
    source = "# The solution\n# End of the solution space is at n\ndef total(values): return 1\n"
    assert "sums.py" not in starter_files(sums(tmp_path, files={REFERENCE: source}))


@pytest.mark.parametrize(
    ("begin", "end", "line"),
    [
        ("# BEGIN SOLUTON", "# END SOLUTION", 2),
        ("# BEGIN SOLUTION", "# END SOLUTOIN", 4),
        ("# BEGN SOLUTON", "# EDN SOLUTON", 2),
        ("# begin solution", "# end solution", 2),
        ("### BEGIN SOLUTION", "### END SOLUTION", 2),
        ("#BEGIN_SOLUTION", "#END_SOLUTION", 2),
        ("# START SOLUTION", "# STOP SOLUTION", 2),
        ("# SOLUTION BEGIN", "# SOLUTION END", 2),
        ("# BEGIN ANSWER", "# END ANSWER", 2),
        ("x = 1  # SOLUTION", "", 2),
        ("x = 1  # BEGIN SOLUTION", "", 2),
        ("# BEGIN SOLUTION", "", 2),
        ("", "# END SOLUTION", 4),
        ("# STARTER: return 0", "", 2),
        ("# BEGIN SOLUTION", "# STARTR: return 0\n# END SOLUTION", 4),
    ],
)
def test_a_misspelt_marker_stops_the_build(sums, tmp_path, begin, end, line):
    assignment = sums(tmp_path, files={REFERENCE: FENCED.format(begin, end)})
    with pytest.raises(UsageError, match=rf"^reference/sums/sums.py:{line}: "):
        starter_files(assignment)


def test_any_one_typing_slip_in_both_markers_stops_the_build(sums, tmp_path):
    generator = random.Random(0)

    def slip(marker):
        at = generator.randrange(2, len(marker))
        return marker[:at] + generator.choice(["", "X", marker[at] * 2]) + marker[at + 1 :]

    for _ in range(40):
        source = FENCED.format(slip("# BEGIN SOLUTION"), slip("# END SOLUTION"))
        with pytest.raises(UsageError, match="misspelt"):
            starter_files(sums(tmp_path, files={REFERENCE: source}))


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        ("notes.md", "Try `return sum( float(value) for value in values )`.", "sums.py:4"),
        ("a.ipynb", '{"source": ["result = total(values) / max(len(values), 1)\\n"]}', "py:10"),
        ("more.csv", "1,2,0\n62.8318,44.25,1\n", "unseen.csv:3"),
        ("more.csv", "1;2;0\r\n62.83180;44.250;1.0\r\n", "unseen.csv:3"),
        ("brief.md", "For example, [913.25, 17.75, 1] is a row.", "twin.csv:2"),
        ("brief.md", "You should get about 1.732.", "answer to root"),
        ("answers.yaml", "root: 1.7320508\n", "answer to root"),
    ],
)
def test_secrets_are_found_however_they_are_written(sums, tmp_path, name, text, found):
    (leak,) = find_leaks(sums(tmp_path), {name: text.encode()})
    assert leak.startswith(name) and found in leak


def test_what_is_declared_public_is_no_leak(sums, tmp_path):
    assignment = sums(tmp_path, "handout: {not_secret: ['1.7320508', '62.8318,44.25,1']}")
    assert not find_leaks(assignment, {"brief.md": b"1.732\n62.8318,44.25,1"})


def test_honest_samples_of_a_few_categories_share_rows_but_a_copy_is_found(sums, tmp_path):
    generator = random.Random(1)

    def sample():
        rows = [generator.choices(["no", "some", "yes"], k=4) for _ in range(60)]
        return ["a,b,c,d", *map(",".join, rows)]

    hidden = sample()
    assignment = sums(tmp_path, files={"hidden_data/sums/days.csv": "\n".join(hidden)})
    for _ in range(20):
        assert not find_leaks(assignment, {"days.csv": "\n".join(sample()).encode()})
    assert find_leaks(assignment, {"days.csv": "\r\n".join(sample() + hidden[20:]).encode()})
