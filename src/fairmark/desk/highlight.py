"""Source code in colour."""

from functools import lru_cache

import pygments
from markupsafe import Markup
from pygments.formatters import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import TextLexer, get_lexer_by_name
from pygments.token import Name, Operator, Punctuation, Text, Whitespace

from fairmark.values.show import printable

# Some of Pygments' lexers take minutes over odd text, so a student cannot choose from them all.
LANGUAGES = {"py": "python", "yml": "yaml", "m": "matlab"} | {
    name: name for name in ("python", "yaml", "json", "matlab", "tex", "r")
}
PLAIN = (Name, Operator, Punctuation, Whitespace)  # most tokens; an element for each slows the page
MAX_COLOURED = 100_000  # characters
MAX_COLOURED_LINE = 2_000


@lru_cache(maxsize=32)
def listing(text: str, language: str) -> Markup:
    """Numbered lines."""
    lines = coloured(text.rstrip("\n"), language).removesuffix("\n").split("\n")
    rows = (f'<div data-line="{number}">{line}</div>' for number, line in enumerate(lines, 1))
    return Markup(f'<div class="listing code">{"".join(rows)}</div>')


def coloured(text: str, language: str) -> str:
    """HTML in which no element crosses a line end."""
    lexer: Lexer = TextLexer(stripnl=False)
    if len(text) <= MAX_COLOURED and max(map(len, text.split("\n"))) <= MAX_COLOURED_LINE:
        lexer = get_lexer_by_name(LANGUAGES.get(language.lower(), "text"), stripnl=False)
    tokens = lexer.get_tokens(printable(text))
    tokens = ((Text if kind in PLAIN else kind, word) for kind, word in tokens)
    return pygments.format(tokens, HtmlFormatter(nowrap=True))
