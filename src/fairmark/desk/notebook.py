"""A Jupyter notebook as it was saved: its prose, code, printed text and figures."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from markupsafe import Markup

from fairmark.desk import prose
from fairmark.desk.highlight import listing
from fairmark.values.show import printable

MAX_OUTPUT = 5_000  # characters of each
LEAST_PART = 50  # what even an empty cell counts for


def render(text: str, veiled: Callable[[str], str], room: int) -> tuple[Markup, bool] | None:
    """Up to `room` characters beside the figures, and whether there is more; None if no notebook.

    HTML and script outputs are left out.
    """
    try:
        parts = []
        for cell in json.loads(text, strict=False)["cells"]:
            for shown, draw in _parts(cell):
                parts.append(draw(veiled(shown[:room])))
                if (room := room - max(len(shown), LEAST_PART)) < 0:
                    return Markup().join(parts), True
        return Markup().join(parts), False
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None


def _parts(cell: Any) -> Iterator[tuple[str, Callable[[str], Markup]]]:
    """Each text, and how it is drawn."""
    is_prose = cell["cell_type"] == "markdown"
    yield "".join(cell["source"]), prose.render if is_prose else partial(listing, language="python")
    for output in cell.get("outputs", []):
        data = output.get("data", {})
        if "image/png" in data:
            yield "", partial(_figure, "".join(data["image/png"]))
        elif printed := "".join(output.get("text") or data.get("text/plain", "")):
            yield printable(printed[:MAX_OUTPUT]), Markup("<pre>{}</pre>").format


def _figure(png: str, _: str) -> Markup:
    image = Markup('<img class="plot" alt="A figure" src="data:image/png;base64,{}">')
    return image.format(png.encode("ascii").decode())
