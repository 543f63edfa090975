import ast

import pytest
from support import ROOT

from fairmark.verify.mutants import answer_mutants, mutants

EVERY_LINE = range(10_000)


@pytest.mark.parametrize(
    ("line", "changes"),
    [
        ("é = (a) + (b)  # a + b", ["é = (a) - (b)  # a + b"]),
        ("a = b is not c", ["a = b is c"]),
        ("a = not b or c", ["a =  b or c", "a = not b and c"]),
        ("a *= b", ["# a *= b", "a /= b"]),
        (
            "a = x.min() < 0.5",
            ["a = x.max() < 0.5", "a = x.min() <= 0.5", "a = x.min() > 0.5", "a = x.min() < 1.0"],
        ),
        (
            "def f(train_set, test_set): return test_set",
            ["def f(train_set, test_set): return train_set"],
        ),
        ("print(a + 1)", []),
        ("a: list[1] = draw(alpha=0.5, tolerance=1e-9)", []),
    ],
)
def test_changes(line, changes):
    assert [mutant.after for mutant in mutants("a.py", line, EVERY_LINE)] == changes


def test_every_mutant_of_a_real_solution_is_other_python():
    text = (ROOT / "tests/trees/reference/trees/tree.py").read_text()
    found = mutants("tree.py", text, EVERY_LINE)
    trees = {ast.dump(ast.parse(source)) for source in (text, *(m.source for m in found))}
    assert len(trees) == len(found) + 1 > 20


def test_answers_have_their_numbers_doubled_and_their_names_kept():
    text = "q1_2: {week_1: -0.25, b: [1e-3, 3]}  # 5\nmodel: model 2\nnone: 0"
    [mutant] = answer_mutants("answers.yaml", text, EVERY_LINE)
    assert mutant.after == "q1_2: {week_1: -0.5, b: [0.002, 6]}  # 5"
