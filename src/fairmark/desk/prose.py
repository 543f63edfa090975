"""Markdown with mathematics, as HTML in which nothing runs and nothing comes from outside."""

import html
import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.texmath import texmath_plugin

from fairmark.desk.highlight import coloured
from fairmark.desk.mathematics import mathml
from fairmark.values.show import printable

MAX_GROWTH = 10  # of a text by its addresses, since a reference can repeat a long one at no cost
WORD = r"(?:question|problem|exercise|part|task|q)\.?\s*"


def is_heading_for(question: str, line: str) -> bool:
    """Such as `Question 2`, `2.` or `2 Active learning`, but not a page number or a table's row."""
    number = re.escape(re.sub(rf"^{WORD}(?=\d)", "", question, flags=re.IGNORECASE))
    start = rf"{WORD}{number}(?!\d)|{number}(?:\.\d)?(?:[.):](?!\d)|\s*[-(]?\s*[^\W\d])"
    return len(line) < 100 and bool(re.match(start, line.lstrip("*_ "), re.IGNORECASE))


def render(text: str, question: str = "", images: Mapping[str, str] | None = None) -> Markup:
    """The question's section gets the id `focus`. `images` has the address of each file name."""
    tokens = _MARKDOWN.parse(printable(text))
    if found := _section(tokens, question):
        tokens.insert(found.stop, Token("section_close", "section", -1))
        tokens.insert(found.start, Token("section_open", "section", 1, attrs={"id": "focus"}))
    return _html(text, tokens, images or {})


def section(text: str, question: str) -> Markup:
    """The question's section without its heading, or nothing."""
    tokens = _MARKDOWN.parse(text)
    found = _section(tokens, question)
    return _html(text, tokens[found][3:] if found else [], {})


def _html(text: str, tokens: Sequence[Token], images: Mapping[str, str]) -> Markup:
    return Markup(
        _MARKDOWN.renderer.render(
            tokens, _MARKDOWN.options, {"images": images, "room": MAX_GROWTH * len(text)}
        )
    )


def _section(tokens: Sequence[Token], question: str) -> slice | None:
    headings = [at for at, t in enumerate(tokens) if t.type == "heading_open" and not t.level]
    for start in headings if question else ():
        if is_heading_for(question, f"{tokens[start + 1].content} and so on"[:99]):
            ends = (at for at in headings if at > start and tokens[at].tag <= tokens[start].tag)
            return slice(start, next(ends, len(tokens)))
    return None


def _address(token: Token, attribute: str, env: Any) -> str:
    address = str(token.attrs[attribute])
    env["room"] -= len(address)
    return address if env["room"] >= 0 else ""


def _image(_: Any, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    source, words = _address(tokens[at], "src", env), html.escape(tokens[at].content)
    address = env["images"].get(PurePosixPath(unquote(source)).name)
    if source.startswith("data:image/"):
        address = source
    if not address:
        return f'<span class="tag">Picture not handed in: {words or html.escape(source)}</span>'
    return f'<img class="plot" src="{html.escape(address)}" alt="{words}">'


def _link(_: Any, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    address = _address(tokens[at], "href", env)
    if not address.startswith(("https://", "http://")):
        return "<a>"
    return f'<a href="{html.escape(address)}" target="_blank" rel="noreferrer">'


def _fence(_: Any, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    return f'<pre class="code">{coloured(tokens[at].content, tokens[at].info.strip())}</pre>'


def _mathematics(_: Any, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    return mathml(tokens[at].content.strip(), tokens[at].type != "math_inline")


def _cell(_: Any, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    return f"<{tokens[at].tag}>"  # without its alignment, which is an inline style


_MARKDOWN = MarkdownIt("js-default", {"maxNesting": 20})  # tables, and raw HTML as text
_MARKDOWN.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
_MARKDOWN.use(texmath_plugin, delimiters="brackets").use(amsmath_plugin)
for _name, _rule in {
    "image": _image,
    "link_open": _link,
    "fence": _fence,
    **dict.fromkeys(("th_open", "td_open"), _cell),
    **dict.fromkeys(("math_inline", "math_inline_double"), _mathematics),
    **dict.fromkeys(("math_block", "math_block_eqno", "amsmath"), _mathematics),
}.items():
    _MARKDOWN.add_render_rule(_name, _rule)
