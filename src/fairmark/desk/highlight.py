"""Source code in colour."""

from functools import lru_cache

import pygments
from markupsafe import Markup
from pygments.formatters import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import TextLexer, get_lexer_by_name

from fairmark.values.show import printable

# Some of Pygments' lexers take minutes over odd text, so a student cannot choose from them all.
LANGUAGES = {"py": "python", "yml": "yaml", "m": "matlab"} | {
    name: name for name in ("python", "yaml", "json", "matlab", "tex", "r")
}
MAX_COLOURED = 100_000  # characters
MAX_COLOURED_LINE = 2_000


@lru_cache(maxsize=32)
def listing(text: str, language: str) -> Markup:
    """Numbered lines."""
    lines = coloured(text.rstrip("\n"), language).removesuffix("\n").split("\n")
    return Markup('<div class="listing code">{}</div>').format(
        Markup("".join(f"<div>{line}</div>" for line in lines))
    )


def coloured(text: str, language: str) -> str:
    """HTML in which no element crosses a line end."""
    lexer: Lexer = TextLexer(stripnl=False)
    if len(text) <= MAX_COLOURED and max(map(len, text.split("\n"))) <= MAX_COLOURED_LINE:
        lexer = get_lexer_by_name(LANGUAGES.get(language.lower(), "text"), stripnl=False)
    return pygments.highlight(printable(text), lexer, HtmlFormatter(nowrap=True))
