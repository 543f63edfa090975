from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from fairmark.checks.answers import read_answers
from fairmark.checks.answers.judge import flaw, judge
from fairmark.checks.answers.question import Question

PERSON = "a person"


def verdict(text, kind, expected=None, **settings):
    question = Question.model_validate({"kind": kind, "is": expected, **settings})
    assert not flaw(question, question.alternatives)
    return judge(question, read_answers(f"x: {text}".encode()).entry("x"), question.alternatives)


def mark(*args, **settings):
    result = verdict(*args, **settings)
    return PERSON if result.doubt else result.credit


def cases(right, wrong, unclear):
    groups = ((right, 1), (wrong, 0), (unclear, PERSON))
    listed = [(text, earned) for texts, earned in groups for text in texts]
    return pytest.mark.parametrize(("text", "earned"), listed, ids=lambda value: str(value)[:40])


@cases(
    ["0.75", ".75", "0,75", "0,750", "75%", "75,0 %", "3/4", "¾", "7.5E-1", "7.5 x 10^-1",
     "7.5·10⁻¹", "1 - 1/4", "error = 0.75", "3/4 = 0.75", "≈ 0.75", "about 75 percent", "[0.75]",
     r"$\frac34$", "0.752"],
    ["0.25", "75", "0.75%", "-0.75", "0.76", "nan", "inf", "1e999", "", "?"],
    ["three quarters", "0.25 or 0.75", "0.25, 0.75", "[0.75, 0.25]", "1-0.25", "0.75 +- 0.1",
     "a = 0.1, b = 0.75", "9^9^9^9", "1/0", "__import__('os')", "(" * 99 + "1" + ")" * 99],
)  # fmt: skip
def test_numbers(text, earned):
    assert mark(text, "number", 0.75) == earned


@cases(["1250", "1 250", "1,250.0", "1.250,0"], ["1251", "1.250", "2,500"], ["1,250"])
def test_whole_numbers_are_exact_and_thousands_may_be_grouped(text, earned):
    assert mark(text, "number", 1250) == earned


def test_tolerances_are_inclusive():
    assert [mark(x, "number", 0.3, within=0.1) for x in (0.2, 0.4, 0.401)] == [1, 1, 0]
    assert [mark(x, "number", 2e-9, within="10%") for x in (2.2e-9, 2.3e-9, 0)] == [1, 0, 0]
    assert [mark(x, "number", 0.81, proportion=True) for x in (81, "81%", 19)] == [1, 1, 0]


@cases(["Model 2", "model_2", "2", "the model 2."], ["model 1", "1"], ["model", "1 or 2", "3"])
def test_choices(text, earned):
    assert mark(text, "choice", "model 2", options=["model 1", "model 2"]) == earned


@cases(["Yes", "y", "TRUE"], ["no", "false"], ["maybe"])
def test_yes_or_no(text, earned):
    assert mark(text, "choice", True, options=[True, False]) == earned


@cases(
    ["[left, up]", "{Up, Left}", "up and left", "up/left", "up left", "UL", "↑←", "[u, left, up]"],
    ["up", "[up, left, down]", "none", "[]", ""],
    ["[up, sideways]", "not up"],
)
def test_sets(text, earned):
    options = {"up": ["u", "↑"], "left": ["l", "←"], "down": ["d"]}
    assert mark(text, "set", ["up", "left"], options=options) == earned


@cases(["[]", "{}", "None", "∅"], ["", "s1", "[s1 s2]"], [])
def test_an_empty_set_is_an_answer_and_a_blank_is_not(text, earned):
    assert mark(text, "set", []) == earned


@cases(
    ["Boosting", "ada-boost", "the AdaBoost algorithm."],
    ["Bagging", "random forests", ""],
    ["not boosting", "bagging or boosting", "arcing", "algorithm"],
)
def test_names(text, earned):
    settings = {"ignore": ["algorithm"], "mistakes": {"No weights.": ["bagging", "random forest"]}}
    assert mark(text, "name", any_of=["boosting", "AdaBoost"], **settings) == earned


@cases(
    ["0.5*ln((1-err)/err)", "1/2 log(1/err - 1)", "beta = ln(sqrt((1 - err)/err))",
     "-0.5 * np.log(err / (1 - err))", r"\beta_m=\frac12\ln\left(\frac{1-err_{m}}{err_m}\right)",
     "½ ln[(1\u2212ε)/ε]", "atanh(1 - 2err)", "(ln(1-err) - ln err)/2",
     r"\tfrac12 \log \frac{1-\text{err}}{\text{err}}"],
    ["ln((1-err)/err)", "0.5*ln(err/(1-err))", "0.5*log2((1-err)/err)", "0.5*ln(1-err/err)",
     "0.5*ln(|1-err|/err) + 1e-6", "abs(0.5*ln((1-err)/err))", "0"],
    ["0.5*ln((1-q)/q)", "0.5*ln((1-err)/err", "half the log odds", "err.__class__", "err+" * 200,
     "beta = 1 = 0.5*ln((1-err)/err)", "ln((1-err)/err) err/2err"],
)  # fmt: skip
def test_formulas(text, earned):
    symbols = {"err": {"between": [0.05, 0.95], "also": ["err_m", "epsilon"]}}
    assert mark(text, "formula", "ln((1 - err)/err)/2", symbols=symbols) == earned


@cases(
    ["Q += (r - Q)/n", "Q -= (Q - r)/n", "Q = Q + (r - Q)/n", "Q^*= Q + (r - Q)/n"],
    ["Q += Q + (r - Q)/n", "Q -= Q + (r - Q)/n", "Q *= Q + (r - Q)/n"],
    ["V += (r - Q)/n"],
)
def test_an_update_is_read_as_its_new_value(text, earned):
    symbols = {"Q": {}, "r": {}, "n": {}}
    assert mark(text, "formula", "Q + (r - Q)/n", symbols=symbols) == earned


@cases(
    ["sum(v_i*y_i)/sum(v_i)", "sum(v*y)/sum(v)", "sum_i (v_i / sum_j v_j) y_i", "Σ vᵢyᵢ / Σ vᵢ",
     r"w^* = \frac{\sum_{i=1}^{N} v_i y_i}{\sum_{i=1}^N v_{i}}", "mean(v y)/mean(v)",
     r"\sum_{x_i \in R_m} v_i y_i / \sum_{i \in R} v_i", "sum(vi*yi, i)/sum(vi, i)",
     "sum(v[i]*y[i] for i in range(N)) / sum(v[j] for j in range(N))", "sum_i(v_i y_i)/sum_i(v_i)",
     "(sum_{i} v_i y_i) (sum_{i} v_i)^-1"],
    ["sum(v_i*y_i)/N", "mean(y)", "v_i y_i / v_i", "sum(v_i y_i / v_i)", "sum(v) sum(y) / sum(v)",
     "sum_i sum_j v_i y_j / sum_i v_i"],
    [r"\sum_{i=2}^{N} v_i y_i / \sum_i v_i", r"\sum_{i=1}^{N-1} v_i y_i / \sum_i v_i"],
)  # fmt: skip
def test_sums(text, earned):
    symbols = {"y_i": {"between": [-3, 3]}, "v_i": {}}
    assert mark(text, "formula", "sum_i v_i y_i / sum_i v_i", symbols=symbols) == earned


@cases(
    ["sum(w_im * I(y_i != phi(x_i))) / sum(w_im)", "sum(w * (y != phi)) / sum(w)",
     r"\frac{\sum_i w_{i,m} \mathbb{1}[y_i \neq \phi(x_i)]}{\sum_i w_i^{(m)}}",
     "sum_{i: y_i ≠ φ(x_i)} w_im / sum_i w_im", "sum_{y_i != phi(x_i)} w_im / sum_j w_jm",
     "1 - sum(w_im if y_i == phi(x_i)) / sum(w_im)", "sum w_im 1(y_i phi(x_i) < 0) / sum w_im",
     "sum(w_im (1 - y_i phi(x_i))/2) / sum(w_im)"],
    ["sum(w_im * I(y_i != phi(x_i)))", "sum_i w_im [y_i = phi(x_i)] / sum_i w_im"],
    ["sum over the misclassified of w_im / sum(w_im)"],
)  # fmt: skip
def test_indicators(text, earned):
    symbols = {"w_im": {}, "y_i": {"values": [-1, 1]}, "phi(x_i)": {"values": [-1, 1]}}
    expected = "sum_i w_im [y_i != phi(x_i)] / sum_i w_im"
    assert mark(text, "formula", expected, symbols=symbols) == earned


arithmetic = st.recursive(
    st.integers(1, 9).map(str),
    lambda inner: st.one_of(
        st.tuples(inner, st.sampled_from([" + ", " * ", " / ", " - 0.125 * "]), inner).map("".join),
        inner.map("(-{})".format),
        inner.map("({}) ** 2".format),
    ),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None)
@given(arithmetic)
def test_precedence_is_pythons(text):
    try:
        value = eval(text)
    except ZeroDivisionError:
        return
    assert read_answers(f"x: {text}".encode()).number("x") == pytest.approx(value)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from([*"()[]{}|^_*/+-=,.2yi ", "sum", "y_j", r"\frac", "max"])))
def test_no_formula_breaks_the_parser(pieces):
    assert mark("".join(pieces), "formula", "y_i + 0.123", symbols={"y_i": {}}) in (0, PERSON)


TABLE = {1: {"s1": 0.5, "s2": 1.5}, 2: {"s1": 2.5, "s2": 3.5}}


@pytest.mark.parametrize(("credit", "earned"), [("cells", 0.75), ("rows", 0.5), ("all", 0)])
def test_a_table_with_one_wrong_cell(credit, earned):
    result = verdict("\n  2: {S02: 9, s1: 2.5}\n  1: 0,5 1,5", "number", TABLE, credit=credit)
    assert (result.credit, result.wrong, result.doubt) == (earned, ("2 s2",), "")


@pytest.mark.parametrize(
    "expected", [TABLE, np.array([[0.5, 1.5], [2.5, 3.5]]), pd.DataFrame(TABLE).T]
)
def test_a_missing_row_earns_nothing_whatever_holds_the_table(expected):
    assert mark("\n  1: [0.5, 1.5]\n  2:", "number", expected) == Fraction(1, 2)


def test_a_doubt_goes_to_a_person_only_if_it_could_change_the_mark():
    assert mark("[1, huh]", "number", [1, 2], credit="all") == PERSON
    assert mark("[9, huh]", "number", [1, 2], credit="all") == 0
    assert mark("{s1: 1, z2: 2}", "number", {"s1": 1, "s2": 2}) == PERSON
    assert mark("[1, 2, 3]", "number", [1, 2]) == PERSON


def test_conventions_cannot_be_mixed():
    marks = [mark(x, "number", any_of=[[1, 2], [10, 20]]) for x in ("1 2", "10 20", "1 20")]
    assert marks == [1, 1, Fraction(1, 2)]


def test_any_order_uses_each_item_once():
    marks = [mark(x, "number", [1, 2, 2], any_order=True) for x in ("2 1 2", "1 1 2")]
    assert marks == [1, Fraction(2, 3)]


def test_a_known_mistake_is_named():
    assert verdict("25%", "number", 0.75, mistakes={"Accuracy.": 0.25}).mistake == "Accuracy."


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"kind": "number", "within": "100%"}, "almost any"),
        ({"kind": "number", "within": float("inf")}, "expected a number"),
        ({"kind": "number", "within": -1}, "tolerance"),
        ({"kind": "name", "within": 1}, "for the kind number"),
        ({"kind": "number", "is": 1, "computed": "f()"}, "only one"),
        ({"kind": "choice", "options": ["a"]}, "two or more"),
    ],
)
def test_settings_that_make_no_sense_are_refused(settings, message):
    with pytest.raises(ValidationError, match=message):
        Question.model_validate(settings)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"kind": "number", "is": "many"}, "could not be read"),
        ({"kind": "number", "is": []}, "blank"),
        ({"kind": "formula", "is": "2 q"}, 'from "q"'),
        ({"kind": "formula", "is": "ln(-q)", "symbols": {"q": {}}}, "undefined"),
        ({"kind": "choice", "is": "c", "options": ["a", "b"]}, "not one of"),
        ({"kind": "choice", "any_of": ["a", "b"], "options": ["a", "b"]}, "can't be wrong"),
    ],
)
def test_an_expected_value_that_cannot_mark_fairly_is_a_flaw(settings, message):
    question = Question.model_validate(settings)
    assert message in flaw(question, question.alternatives)
