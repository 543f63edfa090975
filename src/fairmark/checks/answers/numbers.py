"""Numbers as people type them."""

import math
import re

from fairmark.checks.answers.written import MAX_LENGTH, Unclear, Written, as_text, quoted

_PREAMBLE = re.compile(r"^(?:.*[=≈]|~|about|approx(?:imately|\.)?|roughly)\s*", re.IGNORECASE)
_PERCENT = re.compile(r"\s*(?:\\?%|per ?cent)$", re.IGNORECASE)
_PLAIN = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?", re.IGNORECASE)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,.' _])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")


def readings(written: Written) -> list[float]:
    """The value, or both values of something like 1,250."""
    text = as_text(written)
    if len(text) > MAX_LENGTH:
        raise Unclear(f"it is longer than {MAX_LENGTH} characters")
    if re.search(
        r"[=≈].*(?:[,;] |\bor\b|\band\b)|(?:[,;] |\bor\b|\band\b).*[=≈]|[-+/<>!]=|\s\*=", text
    ):
        raise Unclear(f"{quoted(text)} is not one number")
    body = re.sub(r"^(?:np\.)?(?:float|int)\d*\((.*)\)$", r"\1", _PREAMBLE.sub("", text))
    body, is_percent = _PERCENT.subn("", body.strip("$\"' ").rstrip(".,;"))
    spellings = [re.sub(r"(?<=\d),(?=\d)", ".", body)]
    if (grouped := _GROUPED.fullmatch(body)) and not _PLAIN.fullmatch(body):
        whole = body.replace(grouped[1], "").replace(",", ".")
        spellings = [whole, *filter(_PLAIN.fullmatch, spellings)]
    try:
        values = [_value(spelling) for spelling in spellings]
    except Unclear:
        raise Unclear(f"{quoted(text)} could not be read as a number") from None
    return [value / 100 if is_percent else value for value in values]


def _value(text: str) -> float:
    if _PLAIN.fullmatch(text) or re.fullmatch(r"[+-]?(?:inf|nan)", text, re.IGNORECASE):
        return float(text)
    # These look like a range or a remark, and would be worked out as arithmetic.
    if re.fullmatch(r"[\d.]+ ?- ?[\d.]+|[-\d.]+ \([^()]*\)", text) or re.search(r"\+/?-", text):
        raise Unclear
    from fairmark.checks.answers.formulas import constant

    value = constant(re.sub(r"(?<=[\d)]) ?[xX] ?(?=[\d(])", "*", text))
    if not math.isfinite(value):
        raise Unclear
    return value


def as_number(written: Written) -> float:
    first, *others = readings(written)
    if others:
        raise Unclear(f"{quoted(written)} could mean {first:g} or {others[0]:g}")
    return first
