"""Rubric errors name the file, the line and the fix."""

import shutil
from fractions import Fraction

import pytest
from support import TREES

from fairmark.course import Course
from fairmark.errors import UsageError
from fairmark.rubric.assignment import Assignment

RUBRIC = (TREES / "specs/trees.yaml").read_text()


@pytest.fixture
def load(tmp_path):
    shutil.copytree(TREES / "specs", tmp_path / "specs")

    def load_edited(*edits, encoding="utf-8"):
        text = RUBRIC
        for old, new in edits:
            assert old in text
            text = text.replace(old, new)
        (tmp_path / "specs/trees.yaml").write_bytes(text.encode(encoding))
        return Assignment.load(Course(tmp_path), "trees").rubric

    return load_edited


@pytest.mark.parametrize(
    "old, new, line, words",
    [
        ("within:", "withn:", 21, 'unknown key "withn" in check "entropy". Did you mean "within"?'),
        ("requires:", "require:", 3, 'Did you mean "requires"?'),
        ("metric:", "metrc:", 33, 'Did you mean "metric"?'),
        ("label: species}\n  un", "lable: species}\n  un", 7, 'Did you mean "label"?'),
        ("same_as_reference:", "same_as_ref:", 17, 'Did you mean "same_as_reference"?'),
        ("    points: 6\n", "", 23, 'check "depth" has no "points"'),
        ("points: 6", "points:", 24, "it has no value"),
        ("points: 6", "points: 6\n    points: 6", 25, '"points" is repeated from line 24'),
        ("  depth:", "  entropy:", 23, '"entropy" is repeated from line 15'),
        ("points: 6", "points: -6", 24, "zero or more"),
        ("points: 6", "points: .nan", 24, "expected a number"),
        ("points: 6", "points: true", 24, "expected a number"),
        ("points: 6", "points: 5", 4, "add up to 49, not 50"),
        ("points: 6", "points: 6\n    manual: Why?", 23, "Make it two checks"),
        ("points: 6", "points: 6\n    needs: [entrpy]", 25, 'Did you mean "entropy"?'),
        ("points: 6", "points: 6\n    needs: discussion", 25, "cannot stop this check"),
        ("total: 50", "total: 50\nlate: {penalty: 5}", 5, "a percentage with its sign"),
        ("points: 6", "points: 6\n    needs: depth", 25, "need each other"),
        ("    points: 6", "\tpoints: 6", 24, "tab"),
        ("within: 1e-6", "within: .inf", 21, "expected a number"),
        ("within: 1e-6", "within: 1e6", 21, "almost any answer"),
        ("within: 1e-6", "with_reference: entropy", 18, "cannot fail"),
        ("entropy(train.y)", "len(train.y)", 19, "cannot fail"),
        ("entropy(train.y)", "entropy(train.Y)", 17, 'not "Y"'),
        ("entropy(train.y)", "entropy(train.y", 19, "not Python"),
        ("      - entropy(labels)\n      - DecisionTree.fit(X, y)", "      []", 12, "empty"),
        ("tree.predict(unseen.X)", "tree.score(unseen.X, unseen.y)", 29, "hidden labels"),
        ("tree.predict(unseen.X)", "tree.predict(unseen.path)", 29, "hidden labels"),
        ("tree.predict(unseen.X)", "out = tree.predict(unseen.X)", 29, "must end with"),
        ("against: unseen.y", "against: unsen.y", 34, 'Did you mean "unseen"?'),
        ("0.6: 8}", "0: 8}", 35, "cannot fail"),
        ("{0.8: 20, 0.7: 14, 0.6: 8}", "{80: 20}", 35, "write 0.8 or 80%"),
        ("0.8: 20", "0.8: 25", 35, "the best band is worth 25"),
        ("0.7: 14", "0.7: 4", 28, "a better band"),
        ("at_least", "at_most", 28, "use at_least"),
        ("{accuracy: 12}", "{acuracy: 12}", 41, 'Did you mean "accuracy"?'),
        ("{accuracy: 12}", "{accuracy: 20}", 41, "caps nothing"),
        ("sklearn.tree.Dec", "Dec", 40, "with its module"),
        ("time: 10s", "time: 0s", 5, "above zero"),
        ("memory: 500MB", "memory: 500", 5, "such as 500MB"),
        ("hidden: unseen.csv", "hidden: ../other/unseen.csv", 8, "inside the folder"),
        ("hint: Use", "hint: See #3. Use", 22, "is a comment"),
        ("points: 6", "points:6", 24, "space after the colon"),
        ("points: 6", "points: 1e999", 24, "too large"),
        ("title: Decision", "title:\xa0Decision", 1, "no-break space"),
        ("title: Decision", "```yaml\ntitle: Decision", 1, "Markdown fence"),
        ("entropy(train.y)", "entropy(tran.y)", 17, 'Did you mean "train"?'),
        ("hint: Use", "hint: Careful: use", 22, "quote text that holds a colon"),
        ("title: Decision trees", "title: " + "[" * 60 + "]" * 60, 1, "nested more than"),
        ("title: Decision trees", "title: &a [*a]", 1, "aliases"),
    ],
)
def test_an_error_names_its_line_and_its_fix(load, old, new, line, words):
    with pytest.raises(UsageError) as raised:
        load((old, new))
    found = str(raised.value).splitlines()
    assert any(f.startswith(f"specs/trees.yaml:{line}: ") and words in f for f in found), found


def test_all_errors_come_at_once(load):
    with pytest.raises(UsageError) as raised:
        load(("within:", "withn:"), ("{accuracy: 12}", "{acuracy: 12}"), ("title:", "titel:"))
    assert [line.split(":")[1] for line in str(raised.value).splitlines()] == ["1", "21", "41"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_yaml_means_what_was_typed(load, encoding):
    rubric = load(
        ("  interface:", "  1.10:"),
        ("  depth:", "  no:\n    needs: [1.10]\n    bonus: no"),
        ("entropy(train.y)", 'entropy({"a": 1})'),
        ("0.7: 14", "70%: 14"),
        ("Decision trees", "Arbres de d\u00e9cision"),
        ("\n", "\r\n"),
        encoding=encoding,
    )
    assert rubric.title == "Arbres de d\u00e9cision"
    assert (rubric.checks["no"].needs, rubric.checks["no"].bonus) == (["1.10"], False)
    assert rubric.checks["entropy"].within.absolute == 1e-6
    assert rubric.checks["entropy"].same_as_reference[1] == 'entropy({"a": 1})'
    bands = rubric.checks["accuracy"].measure
    assert [bands.points_for(Fraction(n, 200)) for n in (160, 159, 140, 119)] == [20, 14, 14, 0]
