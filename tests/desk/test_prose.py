import json
import re
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairmark.desk import notebook, prose

PIECES = [
    *("$", "$$", "{", "}", "\n\n", "`", "```", "[", "](", "![", ")", '"', "|", "&lt;", "&#60;"),
    *("\\text{", "\\href{", "\\style{", "\\color{", "\\begin{align}", "\\end{align}", "\\frac"),
    *("\\[", "\\]", "\\(", "\\)", " (1)"),
    *(
        "<script>",
        "<b onclick=x>",
        "javascript:x",
        "http://example.invalid",
        "# 1. ",
        "x",
        "\udcff",
    ),
]


class Inspector(HTMLParser):
    def handle_starttag(self, tag, attributes):
        assert tag not in ("script", "b", "img")
        for name, value in attributes:
            assert not name.startswith(("on", "style"))
            assert name != "href" or (tag == "a" and value.startswith("http://"))


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.sampled_from(PIECES), max_size=8), st.sampled_from(["{}", "${}$", "$\\text{{{}}}$"])
)
def test_any_text_stays_text(pieces, frame):
    page = prose.render(frame.format("".join(pieces)), "1")
    Inspector().feed(page.encode().decode())


@pytest.mark.parametrize(
    "text",
    [
        r"$\frac{a}{b}$",
        "$$\n\\frac{a}{b}\n$$",
        r"So \(\frac{a}{b}\).",
        "\\[\n\\frac{a}{b}\n\\]",
        "\\begin{align}\nx &= \\frac{a}{b}\n\\end{align}",
        r"$$\begin{aligned} x &= \frac{a}{b} \\ y &< 2 \end{aligned}$$",
    ],
)
def test_mathematics_in_each_spelling(text):
    page = prose.render(text)
    assert "<mfrac>" in page and "&amp;" not in page and "\\" not in page


def test_mathematics_that_cannot_be_drawn_is_shown_as_typed():
    assert "<code>x_1_2</code>" in prose.render("$x_1_2$")
    assert "$5 or $6" in prose.render("$5 or $6")
    assert "<code>" in prose.render(r"$\def\a{\a\a}\a$")


@pytest.mark.parametrize(
    ("question", "line", "expected"),
    [
        *(
            ("2", line, True)
            for line in ("2. Trees", "Question 2", "**Q2:** Trees", "2(a)", "2.1 A")
        ),
        *(
            ("2", line, False)
            for line in ("2", "20 trees", "2 0.5 0.25", "2.5", "Question 21", "A 2")
        ),
        ("1.3", "1.3 Why", True),
        ("1.3", "1.30 Why", False),
        ("q4", "Problem 4", True),
    ],
)
def test_headings(question, line, expected):
    assert prose.is_heading_for(question, line) is expected


def test_a_section_ends_at_the_next_heading_of_its_level():
    text = "# Report\n\n## 1\n\nOne\n\n## 2\n\nTwo\n\n### More\n\nStill two\n\n## 3\n\nThree"
    assert re.sub("<.*?>", "", prose.section(text, "2")).split() == ["Two", "More", "Still", "two"]
    assert not prose.section(text, "4")


def test_a_page_is_never_much_larger_than_the_text_that_is_shown():
    repeated = f"[a]: data:image/png;base64,{'A' * 20_000}\n\n{'![a] ' * 2_000}"
    assert len(prose.render(repeated)) < 20 * len(repeated)
    for source in ("", "word " * 5_000):
        cells = json.dumps({"cells": [{"cell_type": "code", "source": source}] * 500})
        page, is_cut = notebook.render(cells, str, room=10_000)
        assert is_cut and len(page) < 30_000
