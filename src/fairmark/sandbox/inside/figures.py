"""Reads the figures that a student's code draws, as plain data. Runs in the sandbox."""

import base64
import io
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import wraps
from typing import Any

from fairmark.sandbox.inside import requests

MAX_FIGURES = 12
IMAGE_PIXELS = 800  # along the longer side

Record = dict[str, Any]
Entries = list[tuple[Any, str]]  # of a legend: the artist and its text


def draw(code: str, names: dict[str, object], pictured: bool) -> list[Record]:
    with capturing(pictured) as records:
        requests.run(code, names)
    return records


@contextmanager
def capturing(pictured: bool = True) -> Iterator[list[Record]]:
    """Gives a list which, once the block has ended, holds each figure drawn inside it."""
    from matplotlib import pyplot
    from matplotlib.backend_bases import FigureManagerBase
    from matplotlib.figure import Figure
    from matplotlib.legend import Legend

    records: list[Record] = []
    figures: list[Figure] = []
    legends: dict[Any, Entries] = {}
    last_read: dict[Figure, list[Record]] = {}
    savefig = Figure.savefig

    def record(figure: Figure) -> None:
        if len(records) == MAX_FIGURES or not any(axes.has_data() for axes in figure.axes):
            return
        panels = _panels(figure, legends)
        if repr(panels) != repr(last_read.get(figure)):  # as text, so that NaN equals NaN
            last_read[figure] = panels
            records.append({"panels": panels, "image": _image(figure, savefig) if pictured else ""})

    def show(manager: FigureManagerBase) -> None:
        # As when its window is shut: what is drawn next goes into a new figure.
        record(manager.canvas.figure)
        pyplot.close(manager.canvas.figure)

    def note_entries(legend: Legend, parent: Any, handles: Any, labels: Any, **_: Any) -> None:
        # legend(["a", "b"]) names curves without telling them, and keeps only copies of them.
        legends[legend] = [
            (artist, str(label))
            for handle, label in zip(handles, labels, strict=False)
            for artist in (handle if isinstance(handle, tuple) else [handle])
        ]

    pyplot.close("all")
    pyplot.switch_backend("agg")
    with ExitStack() as hooks:
        hooks.enter_context(_after(Figure, "__init__", lambda new, *_, **__: figures.append(new)))
        # The folder that it is saved in may exist only on the student's machine.
        hooks.enter_context(_after(Figure, "savefig", lambda kept, *_, **__: record(kept), OSError))
        hooks.enter_context(_after(Legend, "__init__", note_entries))
        hooks.enter_context(_after(FigureManagerBase, "show", show))
        yield records
    for figure in figures:
        record(figure)


@contextmanager
def _after(
    owner: type, name: str, hook: Callable[..., None], *harmless: type[Exception]
) -> Iterator[None]:
    """Calls `hook` after each call of a method, with the same arguments."""
    method = getattr(owner, name)

    @wraps(method)
    def hooked(*args: Any, **kwargs: Any) -> Any:
        result = None
        with suppress(*harmless):
            result = method(*args, **kwargs)
        hook(*args, **kwargs)
        return result

    setattr(owner, name, hooked)
    try:
        yield
    finally:
        setattr(owner, name, method)


def _image(figure: Any, savefig: Callable[..., None]) -> str:
    png = io.BytesIO()
    try:
        savefig(figure, png, format="png", dpi=IMAGE_PIXELS / max(figure.get_size_inches()))
    except (ValueError, RuntimeError):  # a label that needs LaTeX spoils the picture alone
        return ""
    return base64.b64encode(png.getvalue()).decode()


def _panels(figure: Any, legends: dict[Any, Entries]) -> list[Record]:
    twins = defaultdict(list)  # axes in one place, as twinx() makes them, are one panel
    for axes in figure.axes:
        if axes.get_visible():
            twins[axes.figure, axes.get_position().bounds].append(axes)
    # A legend anywhere in the figure will do, but the panel's own is read first.
    shown = [legend for legend in _legends_of(figure) if legend in legends]
    return [
        _panel(group, [legends[each] for each in sorted(shown, key=lambda s: s.axes not in group)])
        for group in twins.values()
    ]


def _legends_of(figure: Any) -> list[Any]:
    from matplotlib.legend import Legend

    holders = [figure, *figure.subfigs, *figure.axes]
    children = [child for holder in holders for child in holder.get_children()]
    return [child for child in children if isinstance(child, Legend) and child.get_visible()]


def _panel(group: list[Any], legends: list[Entries]) -> Record:
    entries = [entry for legend in legends for entry in legend]
    figure = group[0].figure
    same_x = [other for axes in group for other in axes.get_shared_x_axes().get_siblings(axes)]
    same_y = [other for axes in group for other in axes.get_shared_y_axes().get_siblings(axes)]
    titles = [axes.get_title(place) for axes in group for place in ("center", "left", "right")]
    return {
        "title": _first(*titles, figure.get_suptitle()),
        "xlabel": _first(*(a.get_xlabel() for a in [*group, *same_x]), figure.get_supxlabel()),
        "ylabel": _first(*(a.get_ylabel() for a in [*group, *same_y]), figure.get_supylabel()),
        "curves": [
            {"x": _places(axes, xy[:, 0]), "y": xy[:, 1].tolist(), "label": _label(artist, entries)}
            for axes in group
            for artist, xy in _join_lone_points(list(_curves(axes)))
        ],
        "bands": [_band(axes, corners) for axes in group for corners in _band_corners(axes)],
    }


def _places(axes: Any, x: Any) -> list[float]:
    """Where ticks at 0, 1, 2 are labelled with other numbers, points go by their labels."""
    import numpy as np
    from matplotlib.category import StrCategoryLocator
    from matplotlib.ticker import FixedLocator

    if isinstance(axes.xaxis.get_major_locator(), FixedLocator | StrCategoryLocator):
        ticks = list(axes.get_xticks())
        with suppress(ValueError, KeyError):
            labels = list(map(float, axes.xaxis.get_major_formatter().format_ticks(ticks)))
            if labels != ticks and (np.diff(ticks) == 1).all():
                places = dict(zip(ticks, labels, strict=True))
                return [places[place] for place in np.round(x)]
    return list(x.tolist())


def _first(*texts: str) -> str:
    return next((text for text in texts if text.strip()), "")


def _is_drawn(artist: Any) -> bool:
    import numpy as np

    return bool(artist.get_visible() and np.any(artist.get_alpha() != 0))


def _curves(axes: Any) -> Iterator[tuple[Any, Any]]:
    """Each artist that stands for a curve, with its points as rows of x and y."""
    import numpy as np
    from matplotlib.collections import PathCollection
    from matplotlib.container import BarContainer, ErrorbarContainer
    from matplotlib.patches import StepPatch

    caps = [cap for c in axes.containers if isinstance(c, ErrorbarContainer) for cap in c.lines[1]]
    for line in filter(_is_drawn, axes.lines):
        if line not in caps and line.get_transform() is axes.transData:
            yield line, line.get_xydata()
    for dots in filter(_is_drawn, axes.collections):
        if isinstance(dots, PathCollection):
            yield dots, np.ma.filled(np.ma.asarray(dots.get_offsets(), float), np.nan)
    for bars in axes.containers:
        if isinstance(bars, BarContainer) and bars and _is_drawn(bars[0]):
            across = int(bars.orientation == "horizontal")
            centres = [bar.get_center()[across] for bar in bars]
            yield bars[0], np.column_stack([centres, np.asarray(bars.datavalues, float)])
    for stairs in filter(_is_drawn, axes.patches):
        if isinstance(stairs, StepPatch):
            heights, edges, _ = stairs.get_data()
            yield stairs, np.column_stack([(edges[:-1] + edges[1:]) / 2, heights])


def _join_lone_points(curves: list[tuple[Any, Any]]) -> list[tuple[Any, Any]]:
    """Points drawn one call at a time make a curve: by colour, unless no two share one."""
    import numpy as np

    lone = [(artist, xy) for artist, xy in curves if len(xy) == 1]
    by_colour = defaultdict(list)
    for artist, xy in lone:
        by_colour[_style(artist)[0]].append((artist, xy))
    groups = [lone] if 0 < len(lone) == len(by_colour) else list(by_colour.values())
    joined = [(group[0][0], np.vstack([xy for _, xy in group])) for group in groups]
    return [(artist, xy) for artist, xy in curves if len(xy) > 1] + joined


def _style(artist: Any) -> tuple[Any, Any]:
    from matplotlib.colors import to_rgba_array
    from matplotlib.lines import Line2D

    is_line = isinstance(artist, Line2D)
    colours = to_rgba_array(artist.get_color() if is_line else artist.get_facecolor())
    return colours[:1, :3].tobytes(), artist.get_linestyle() if is_line else None


def _label(artist: Any, entries: Entries) -> str:
    """The text of its own entry, or else of the one that a reader would take for its own."""
    own = [text for handle, text in entries if handle is artist]
    if own:
        return own[0]
    styled = [
        (_style(handle), text)
        for handle, text in entries
        if hasattr(handle, "get_facecolor") or hasattr(handle, "get_marker")
    ]
    colour, dashes = _style(artist)
    alike = [text for style, text in styled if style == (colour, dashes)]
    return _first(*alike, *(text for style, text in styled if style[0] == colour))


def _band_corners(axes: Any) -> Iterator[Any]:
    """The outline of each filled band, and the ends of each set of upright error bars."""
    import numpy as np
    from matplotlib.collections import LineCollection, PolyCollection

    lone_bars = []
    for shapes in filter(_is_drawn, axes.collections):
        if isinstance(shapes, PolyCollection | LineCollection):
            parts = [np.asarray(path.vertices) for path in shapes.get_paths()]
            if isinstance(shapes, LineCollection):
                parts = [ends for ends in parts if len(ends) == 2 and ends[0, 0] == ends[1, 0]]
                if len(parts) == 1:
                    lone_bars.append(parts.pop())
            if parts:
                yield np.vstack(parts)
    if lone_bars:
        yield np.vstack(lone_bars)


def _band(axes: Any, corners: Any) -> list[Record]:
    """Its lower and its upper edge."""
    import numpy as np

    corners = corners[np.isfinite(corners).all(axis=1)]
    x, places = np.unique(corners[:, 0], return_inverse=True)
    low, high = np.full(len(x), np.inf), np.full(len(x), -np.inf)
    np.minimum.at(low, places, corners[:, 1])
    np.maximum.at(high, places, corners[:, 1])
    return [{"x": _places(axes, x), "y": edge.tolist()} for edge in (low, high)]
