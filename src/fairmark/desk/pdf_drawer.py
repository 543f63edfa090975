"""The process that draws a PDF, from standard input. It is confined where student code can be."""

import io
import os
import re
import sys
from contextlib import suppress
from typing import Any

import msgpack
import pypdfium2
from PIL import Image

MAX_PAGES = 80
MAX_MEMORY = 2_000_000_000
LONGER_SIDE = 1800  # pixels
MAX_LINES = 300


def _confine() -> None:
    with suppress(ImportError, OSError, RuntimeError):  # off Linux, or without libseccomp
        import resource

        from fairmark.sandbox.confine import Confinement

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
        view, scratches, scratch = map(os.path.abspath, ("view", "scratches", "scratches/pdf"))
        os.makedirs(scratch)
        Confinement(view, scratches).apply(scratch)


def _drawn(page: Any) -> tuple[object, ...]:
    picture, jpeg = page.render(scale=LONGER_SIDE / max(page.get_size())).to_pil(), io.BytesIO()
    picture.convert("RGB").save(jpeg, "JPEG", quality=85)
    text, lines = page.get_textpage(), []
    for line in list(re.finditer(r"\S[^\r\n]*", text.get_text_range()))[:MAX_LINES]:
        top = text.get_charbox(min(line.start(), text.count_chars() - 1))[3]
        lines.append((line[0], 1 - top / page.get_height()))
    return jpeg.getvalue(), *picture.size, lines


def main() -> None:
    content = sys.stdin.buffer.read()
    Image.preinit()
    _confine()
    document = pypdfium2.PdfDocument(content)
    pages = [_drawn(document[number]) for number in range(min(len(document), MAX_PAGES))]
    sys.stdout.buffer.write(msgpack.packb((len(document), pages)))


if __name__ == "__main__":
    main()
