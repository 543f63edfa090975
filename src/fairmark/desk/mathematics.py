"""LaTeX as MathML, which browsers draw themselves."""

import html
import re
from functools import lru_cache
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

MAX_LENGTH = 5_000
DEFINES = re.compile(r"\\(def|let|(re)?new(command|environment)|DeclareMathOperator)(?![a-zA-Z])")
ELEMENTS = re.compile(
    "math|mrow|mi|mn|mo|mtext|mspace|msub|msup|msubsup|mfrac|msqrt|mroot|mover|munder|munderover"
    "|mtable|mtr|mtd|mstyle|mpadded|mphantom"
)
ATTRIBUTES = re.compile(
    "display|displaystyle|scriptlevel|mathvariant|stretchy|fence|form|separator|accent|largeop"
    "|movablelimits|linethickness|columnalign|minsize|maxsize|lspace|rspace|width"
)


@lru_cache(maxsize=4096)
def mathml(latex: str, is_block: bool) -> str:
    """What cannot be converted is shown as it was typed. Macros could expand without end."""
    if len(latex) <= MAX_LENGTH and not DEFINES.search(latex):
        try:
            # The library knows align* as a table, and not amsmath's name for the same.
            source = re.sub(r"(\\(?:begin|end))\{aligned\}", r"\1{align*}", latex)
            return _written(convert_to_element(source, display="block" if is_block else "inline"))
        except Exception:  # its errors have no common base
            pass
    return f"<code>{html.escape(latex)}</code>"


def _written(element: Element) -> str:
    """The library's own writer lets \\text and \\href carry markup into the page."""
    tag = element.tag if ELEMENTS.fullmatch(element.tag) else "mrow"
    kept = ((name, value) for name, value in element.items() if ATTRIBUTES.fullmatch(name))
    attributes = "".join(f' {name}="{html.escape(value)}"' for name, value in kept)
    text = html.escape(html.unescape(element.text or ""))
    return f"<{tag}{attributes}>{text}{''.join(map(_written, element))}</{tag}>"
