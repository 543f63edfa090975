"""A syntax error costs the innermost function that holds it."""

import ast
import random

import pytest
from support import check, scores

from fairmark.sandbox.inside.syntax import Salvage

SOURCE = '''\
"""A module."""
import functools

TABLE = [
1, 2,
]
OLD = """
def one():
    return 0
"""

def one():
    """Give one."""
    value = max(0, 1)
    return value

class Box:
    size = 2

    def two(self):
        """Give two."""
        if self.size:
            return self.size
        else:
            return 0

    @staticmethod
    def three(
        base=3,
    ):
        return base

def four(flag=True):
    def inner():
        return 5
    return 4 if flag else inner()

if True:
    def six():
        return 6
    def seven():
        return 7

@functools.cache
def eight():
    return TABLE[1] * 4
'''
CALLS = ["one()", "Box().two()", "Box.three()", "four()", "four(0)", "six()", "seven()", "eight()"]


def broken_calls(source):
    names = {}
    exec(compile(Salvage("work.py", source).parse(), "work.py", "exec"), names)
    broken = []
    for value, call in enumerate(CALLS, 1):
        try:
            assert eval(call, names) == value
        except Exception:
            broken.append(call)
    return broken


@pytest.mark.parametrize(
    "old, new, lost",
    [
        ("max(0, 1)", "max(0, 1", ["one()"]),
        ("max(0, 1)", "max(0, 1))", ["one()"]),
        ("max(0, 1)", "'text", ["one()"]),
        ("max(0, 1)", "\u201ctext\u201d", ["one()"]),
        ("max(0, 1)", "1\0", ["one()"]),
        ("max(0, 1)", "(" * 500 + ")" * 500, ["one()"]),
        ('"""Give one."""', '"""Give one.', ["one()"]),
        ("    return value", "  return value", ["one()"]),
        ("    return value", "\treturn value", ["one()"]),
        ('def one():\n    """', 'def one()\n    """', ["one()"]),
        ('def one():\n    """', 'def one(:\n    """', ["one()"]),
        ('    """Give one."""\n    value = max(0, 1)\n    return value', "    # to do", ["one()"]),
        ("if self.size:", "if self.size", ["Box().two()"]),
        ("        else:", "       else:", ["Box().two()"]),
        ("def two(self):", "def two(self)", ["Box().two()"]),
        ("base=3,", "base=3 4,", ["Box.three()"]),
        ("size = 2", "size = 2\n    other = = 1", []),
        ("return 5", "return 5 +", ["four(0)"]),
        ("return 4 if flag", "return 4 iff flag", ["four()", "four(0)"]),
        ("return 6", "return 6 6", ["six()"]),
        ("def six():", "def lambda():", ["six()"]),
        ("def eight():", "def class():", ["eight()"]),
        pytest.param("1, 2,\n]", "1, 2,\n" * 3000 + "]\nx = = 1", [], id="pasted data"),
        ("TABLE[1] * 4", "TABLE[1 * 4", ["eight()"]),
        ("1, 2,", "1 2,", ["eight()"]),
        ("import functools", "import functools\nprint 'hello'", []),
        ("import functools", "import functools\n%matplotlib inline\n  x = 1", []),
        ("\nclass Box:", "\n def stray():\n    return 0\nclass Box:", []),
    ],
)
def test_only_the_function_with_the_error_is_lost(old, new, lost):
    assert SOURCE.count(old) == 1
    assert broken_calls(SOURCE.replace(old, new)) == lost


@pytest.mark.filterwarnings("ignore:.*invalid escape")
def test_any_damage_leaves_a_module_that_parses():
    assert not Salvage("work.py", "\\\n").parse().body
    chance = random.Random(1)
    for _ in range(400):
        text = list(SOURCE)
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(text))
            text[at : at + chance.randint(0, 2)] = chance.choice([*"()[]:'\"\\\n\t @#", '"""', ""])
        assert isinstance(Salvage("work.py", "".join(text)).parse(), ast.Module)


@pytest.mark.parametrize("mistake", ["return (", "break", "nonlocal x", "print 1"])
def test_the_error_is_reported_once_with_its_line_in_helpers_too(course, mistake):
    grade = course(
        {
            "specs/a.yaml": """
                submit: [work.py]
                total: 2
                checks:
                  f: {points: 1, same_as_reference: f()}
                  g: {points: 1, same_as_reference: g()}
            """,
            "reference/a/work.py": "f = g = lambda: 1",
        }
    )
    helper = f"def f():\n    {mistake}\n\ndef g():\n    return 1\n\ninput()"
    result = grade({"work.py": "from tools.helper import f, g", "tools/helper.py": helper})
    assert scores(result) == {"f": 0, "g": 1}
    assert "f() raised SyntaxError: tools/helper.py:2:" in check(result, "f").feedback
    assert [note.split(": ")[0] for note in result.notes] == [
        "tools/helper.py:2",
        "tools/helper.py:7",
    ]
