import json
import re
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from fairmark.checks.answers import Blank, Unclear, read_answers

CLEAN = """\
first: 0.25
table:
  s1: [up, left]
  s2: down
traces: |
  S12,W,-1
  S11,N,0
last: no
"""
ENTRIES = {
    "first": "0.25",
    "table": {"s1": ["up", "left"], "s2": "down"},
    "traces": "S12,W,-1\nS11,N,0",
    "last": "no",
}


def read(text):
    return read_answers(text.encode())


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("\n", "  \n\n").encode(),
        CLEAN.replace("  ", "\t").encode(),
        CLEAN.replace("  ", " ").encode(),
        CLEAN.replace(": ", ":").encode(),
        CLEAN.replace("first:", "First =").encode(),
        CLEAN.replace("table:", " table:").encode(),
        CLEAN.replace("last:", " last:").encode(),
        CLEAN.replace("last:", "last").encode(),
        CLEAN.replace("0.25", "“0.25” # it's: rounded").encode(),
        CLEAN.replace("[up, left]", "{up, left}").encode(),
        CLEAN.replace("[up, left]", "[up,\n    left]").encode(),
        CLEAN.replace("[up, left]", "\n  - up\n  - left").encode(),
        f"---\n{CLEAN}first:\n".encode(),
        json.dumps(ENTRIES, indent=1).encode(),
        yaml.safe_dump(ENTRIES).encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_typed(content):
    assert read_answers(content).entries == ENTRIES


@pytest.mark.parametrize(
    "broken",
    ["x: [1, 2", 'x: "open', "x: {a: 1", "x: a: b", "x 5", "x: *star", "}}}", "x: !!a b", "x:\0"],
)
@pytest.mark.parametrize("before", ["first", "table", "traces", "last"])
def test_a_broken_line_costs_no_other_answer(broken, before):
    entries = read(CLEAN.replace(f"{before}:", f"{broken}\n{before}:")).entries
    assert {key: entries[key] for key in ENTRIES} == ENTRIES


def test_a_broken_row_costs_no_other_row():
    assert read(CLEAN.replace("left]", "left")).table("table").text("s2") == "down"


def test_a_blank_answer_does_not_swallow_an_indented_neighbour():
    answers = read("a:\n b: 2\nc: 3")
    assert "a" not in answers
    assert answers.number("b") == 2


@pytest.mark.parametrize("text", ["", "x:", "x: ?", "x: ...", "x: TODO", "x: # later", "x: [?, ?]"])
def test_blank(text):
    with pytest.raises(Blank, match="no answer for x"):
        read(text).text("x")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("x: 1\nx: 2", "twice"),
        ("x: " + "[" * 5000, "nested"),
        ("x:\n" + "".join(" " * 2 * n + "x:\n" for n in range(1, 300)) + " " * 700 + "1", "nested"),
        ("x: 1\n#" + "a" * 256_000, "larger than 256 kB"),
    ],
    ids=["repeated", "brackets", "indentation", "size"],
)
def test_what_cannot_be_read_goes_to_a_person(text, reason):
    with pytest.raises(Unclear, match=reason):
        value = read(text)
        while True:
            value = value.table("x")


def test_anchors_are_not_expanded():
    assert read("x: [&a [1, 1], [*a, *a]]").text("x") == "[&a [1, 1], [*a, *a]]"


def test_latex_in_double_quotes_keeps_its_backslashes():
    assert read(r'x: "\frac{\beta}{2}"').text("x") == r"\frac{\beta}{2}"


@pytest.mark.parametrize(
    "text",
    [
        "[0.5, -1.25, 3]",
        "[0.5,-1.25,3]",
        "[0,5, -1,25, 3]",
        "0,5; -1,25; 3",
        "0,5 -1,25 3",
        "0.5, -1.25, 3,",
        "(0.5, -1.25, 3)",
        "[ 0.5  -1.25\n  3. ]",
        "array([0.5, -1.25, 3.])",
        "[np.float64(0.5), np.float64(-1.25), 3]",
        "[1/2, -125%, 3]",
        "\n- 0.5\n- -1.25\n- 3",
        "\n  0.5\n  -1.25\n  3",
        "{a: 0,5, b: -1,25, c: 3}",
    ],
)
@pytest.mark.parametrize("count", [3, None])
def test_lists_of_numbers(text, count):
    assert read(f"x: {text}\ny: 1").numbers("x", count) == [0.5, -1.25, 3]


words = st.text("abcxyz", min_size=1, max_size=4)
leaves = st.one_of(words, st.floats(allow_nan=False, allow_infinity=False).map(repr))
tables = st.recursive(
    leaves,
    lambda inner: st.lists(inner, min_size=1) | st.dictionaries(words, inner, min_size=1),
    max_leaves=6,
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.dictionaries(words, tables, min_size=1, max_size=3), st.sampled_from([False, None]))
def test_valid_yaml_means_what_it_means_to_a_yaml_library(entries, flow):
    text = yaml.safe_dump(entries, default_flow_style=flow, width=30)
    assert read(text).entries == entries


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.text("x:-[]{}\"'#|,&*!?\\ \n1", max_size=30))
def test_no_text_breaks_the_reader_or_the_entry_before_it(junk):
    assert read(f"a: 1\nb: {junk}").entries["a"] == "1"


def test_the_manuals_python_example_runs():
    manual = (Path(__file__).parents[3] / "docs/answers.md").read_text()
    [example] = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    exec(example, {})


def test_an_escape_that_is_no_character_stays_as_typed():
    assert read('x: "\\U99999999"\ny: 2').entries == {"x": '"\\U99999999"', "y": "2"}
