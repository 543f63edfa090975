import itertools
import math
import random
import re
import runpy

import pytest
from support import ROOT, fairmark, json_lines

from fairmark.checks.answers import read_answers
from fairmark.course import read_folder

WEEKS = {"week_1": [0, 0, 0, 2, 2], "week_2": [1, 0, 2, 0, 0]}


def likelihood(model, drinks):
    """Summed over every path, from the table that students are given."""
    brief = (ROOT / "handouts/eecs349/README.md").read_text()
    rows = re.findall(rf"^\| {model} \| \w+ \|(.*)\|$", brief, re.MULTILINE)
    table = [[float(cell) for cell in row.split("|")] for row in rows]
    return sum(
        table[path[0]][0]
        * math.prod(table[a][1 + b] for a, b in itertools.pairwise(path))
        * math.prod(table[state][4 + drink] for state, drink in zip(path, drinks, strict=True))
        for path in itertools.product(range(3), repeat=5)
    )


@pytest.mark.parametrize(("model", "both"), [(1, 2.5174895e-06), (2, 5.0484907e-06)])
def test_the_references_likelihoods_follow_from_the_brief(model, both):
    answers = read_answers((ROOT / "reference/eecs349/answers.yaml").read_bytes())
    stated = answers.table("q3_likelihoods").table(f"model_{model}")
    for week, drinks in WEEKS.items():
        assert stated.number(week) == pytest.approx(likelihood(model, drinks))
    assert math.prod(map(stated.number, WEEKS)) == pytest.approx(both, rel=1e-7, abs=0)
    assert answers.table("q3_both_weeks").number(f"model_{model}") == both


def test_the_generator_gives_the_files_that_are_shipped(tmp_path):
    runpy.run_path(str(ROOT / "hidden_data/eecs349/generate.py"))["main"](tmp_path)
    written = read_folder(tmp_path)
    assert len(written) == 2
    assert written == {name: (ROOT / name).read_bytes() for name in written}


@pytest.fixture(scope="module")
def genetic():
    return runpy.run_path(str(ROOT / "reference/eecs349/genetic.py"))


def test_the_model_answer_reads_genes_as_the_hint_says(genetic):
    # Test the first feature; if it is true test the second, and the bottom layer is modulo 2.
    genes = [2, 1, 3, 0, 0, 7, 8]
    said = [genetic["classify"](genes, example) for example in ([0, 0], [1, 0], [1, 1])]
    assert said == [1, 1, 0]
    assert genetic["cross"]([0] * 7, [1] * 7, 3) == [0, 0, 1, 0, 0, 1, 1]


def test_the_model_answer_evolves_a_tree_that_generalises(genetic):
    training, unseen = (
        genetic["read_examples"](ROOT / "hidden_data/eecs349" / name)
        for name in ("training.csv", "unseen.csv")
    )
    assert genetic["fitness"](genetic["evolve"](training, random.Random(349)), unseen) >= 0.9


def test_the_example_is_recognised_from_its_files(tmp_path):
    finished = fairmark(ROOT / "submissions/farid", "--json", "--results", tmp_path, cwd=ROOT)
    [result] = json_lines(finished)
    assert (result["assignment"], result["score"], result["pending"]) == ("eecs349", 2, 12.5)
