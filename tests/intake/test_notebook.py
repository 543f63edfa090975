import json

import pytest

from fairmark.intake.notebook import to_module


def notebook(*sources):
    cells = [{"cell_type": "code", "source": text.splitlines(True)} for text in sources]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "x = 0"}, *cells]}).encode()


def test_cells_are_numbered():
    assert to_module(notebook("a = 1\n", "b = 2")) == "# %% cell 1\na = 1\n# %% cell 2\nb = 2\n"


@pytest.mark.parametrize(
    "source",
    [
        "%matplotlib inline\nfrom __future__ import annotations\nx = 1",
        "!pip install a \\\n   b\nx = 1",
        "pip install numpy\nx = 1",
        "if True:\n    !echo it's (\nx = 1",
        "files = !ls\nlen?\n?len\nx = 1",
        "%%time\nx = 1",
        "%%capture output\nx = 1",
        "%time x = 1",
        "x = %time int('1')",
        "  x = 0\n  x += 1",
        "x = (7\n     % 2)",
        "x = 7 \\\n  % 2",
        "x = int(7\n!= 2)",
        "x = '''\n%d\n!'''.count('\\n%d')\n%pwd",
        "x = len('(')  # it's [\n%pwd",
    ],
)
def test_magics_go_and_python_stays(source):
    module = to_module(notebook("%%bash\nexit 1", source))
    names = {}
    exec(module, names)
    assert names["x"] == 1
    assert len(module.splitlines()) == 4 + len(source.splitlines())


def test_a_broken_cell_leaves_the_next_one_readable():
    assert to_module(notebook("f(", "%pwd")).endswith("# %% cell 2\n# %pwd\n")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "it is empty"),
        (b'{\n"cells": [', "breaks at line 2"),
        (b"[]", "no list of cells"),
        (b'{"cells": [{"cell_type": "code", "source": 3}]}', "no list of cells"),
        (b"[" * 100_000, "no list of cells"),
    ],
    ids=["empty", "cut short", "other JSON", "odd cell", "deep"],
)
def test_a_broken_file_names_the_cause(content, cause):
    with pytest.raises(ValueError, match=cause):
        to_module(content)
