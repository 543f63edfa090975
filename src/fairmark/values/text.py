"""Bytes into text."""

import chardet

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252")


def decode(content: bytes) -> str:
    """The text of a file as an editor or a spreadsheet saved it, without a byte-order mark."""
    found = chardet.detect(content, include_encodings=ENCODINGS, max_bytes=len(content) + 1)
    return content.decode(found["encoding"] or "utf-8", "replace")


def text_of(content: bytes) -> str:
    """The same, with plain line ends."""
    return decode(content).replace("\r\n", "\n").replace("\r", "\n")
