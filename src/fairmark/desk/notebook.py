"""A Jupyter notebook as it was saved: its prose, code, printed text and figures."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from markupsafe import Markup

from fairmark.desk import prose
from fairmark.desk.highlight import listing
from fairmark.values.show import printable

MAX_OUTPUT = 5_000  # characters of each


def render(text: str, veiled: Callable[[str], str]) -> Markup | None:
    """None if it is not a notebook. HTML and script outputs are left out."""
    try:
        cells = json.loads(text, strict=False)["cells"]
        return Markup().join(part for cell in cells for part in _parts(cell, veiled))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None


def _parts(cell: Any, veiled: Callable[[str], str]) -> Iterator[Markup]:
    source = veiled("".join(cell["source"]))
    yield prose.render(source) if cell["cell_type"] == "markdown" else listing(source, "python")
    for output in cell.get("outputs", []):
        data = output.get("data", {})
        if "image/png" in data:
            image = Markup('<img class="plot" alt="A figure" src="data:image/png;base64,{}">')
            yield image.format("".join(data["image/png"]).encode("ascii").decode())
        elif printed := "".join(output.get("text") or data.get("text/plain", "")):
            yield Markup("<pre>{}</pre>").format(printable(veiled(printed[:MAX_OUTPUT])))
