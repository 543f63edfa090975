"""Plain text, Python and LaTeX, respelled as the one notation that the formula parser reads."""

import re
import unicodedata

_SIGNS = {
    "\u00d7": "*", "·": "*", "⋅": "*", "\u2217": "*", "÷": "/", "\u2212": "-", "\u2044": "/",
    "≠": "!=", "≤": "<=", "≥": ">=", "∈": " in ", "√": " sqrt ", "½": "(1/2)", "¼": "(1/4)",
    "¾": "(3/4)", "Σ": r"\sum ", "∑": r"\sum ", "Π": r"\prod ", "∏": r"\prod ",
    "\U0001d7d9": " I", "$": "",
}  # fmt: skip
_COMMANDS = {
    "cdot": "*", "times": "*", "div": "/", "ne": "!=", "neq": "!=", "le": "<=", "leq": "<=",
    "ge": ">=", "geq": ">=", "dfrac": " frac ", "tfrac": " frac ", "varepsilon": " epsilon",
    "varphi": " phi", "sum": " sum ", "prod": " prod ", "in": " in ", "mid": ":", "left": "",
    "right": "", "big": "", "Big": "", "limits": "", "displaystyle": "", "quad": " ",
}  # fmt: skip
_REWRITES = (
    (r"\b(?:np|numpy|math)\.", ""),
    (r"\\math(?:bb|bf|ds)\{[1I]\}_?", " I"),
    (r"\\(?:text|mathrm|mathit|mathbf|operatorname)\{([^{}]*)\}", r" \1"),
    (r"\\[,;!: ]", " "),
    (r"\\([{}])", r"\1"),
    (r"\\[dt]?frac ?(\d) ?(\d)", r"\\frac{\1}{\2}"),
    (r"\*\*", "^"),
    (r"<>|~=|=/=", "!="),
    (r"==", "="),
    (r"\blog_\{?(2|10)\}?", r"log\1"),
    (r"\blog_\{?e\}?", "ln"),
)
_SUBSCRIPTS = (
    (r"\s+(?=[_^])", ""),
    (r"(?<=[A-Za-z])\[([ijk])(?:(?:, ?|\]\[)(\w))?\]", r"_\1\2"),
    (r"_[{(]([A-Za-z0-9]+)(?:, ?([A-Za-z0-9]+))?[})]", r"_\1\2 "),
    (r"_([ijk]) ?\^\{?\(([a-z])\)(?:(?<=\{\(.\))\})?", r"_\1\2 "),  # w_i^{(m)}
    (r"_([ijk])[_,]([a-z])\b(?![_(])", r"_\1\2"),
    (r"(?<=[\w)]) +(?=[)^])|(?<=\() +", ""),
)


def respell(text: str) -> str:
    text = text.translate(str.maketrans(_SIGNS))
    text = re.sub(r"[⁰¹²³⁴-⁹⁻]+", r"^(\g<0>)", text)
    text = re.sub(r"[₀-₉ᵢⱼₖₘₙ]+", r"_\g<0> ", text)
    text = unicodedata.normalize("NFKC", text).replace("\u2212", "-")
    text = re.sub(r"[\u0391-\u03c9]", _greek_name, text)
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    text = re.sub(r"\\([A-Za-z]+)", lambda match: _COMMANDS.get(match[1], f" {match[1]}"), text)
    for pattern, replacement in _SUBSCRIPTS:
        text = re.sub(pattern, replacement, text)
    return " ".join(text.split())


def _greek_name(letter: re.Match[str]) -> str:
    name = unicodedata.name(letter[0], "?").split()[-1].lower().replace("lamda", "lambda")
    return " " + (name.title() if letter[0].isupper() else name)
