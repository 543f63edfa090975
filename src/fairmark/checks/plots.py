"""Captured figures on the trusted side: their curves, and what a check may ask of them."""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel, Field, TypeAdapter, ValidationError, model_validator

from fairmark.checks.remote import Module, Remote
from fairmark.checks.trial import current_trial
from fairmark.errors import StaffFault
from fairmark.sandbox.inside import figures
from fairmark.values.compare import Mismatch, Tolerance
from fairmark.values.show import counted, show

Numbers = NDArray[np.float64]
Label = Literal["x", "y", "title", "legend"]

MAX_PANELS = 100  # in a figure
MAX_CURVES = 300  # in a panel; the same again for bands
_PNG = re.compile(r"iVBORw0KGgo[A-Za-z0-9+/]{,4000000}={,2}")


class _Points(BaseModel):
    """A curve or a band, as the sandbox claims it to be."""

    x: list[float]
    y: list[float]
    label: str = ""

    @model_validator(mode="after")
    def _paired(self) -> "_Points":
        if len(self.x) != len(self.y):
            raise ValueError("x and y differ in length")
        return self


class _Panel(BaseModel):
    title: str
    xlabel: str
    ylabel: str
    curves: Annotated[list[_Points], Field(max_length=MAX_CURVES)]
    bands: Annotated[list[tuple[_Points, _Points]], Field(max_length=MAX_CURVES)]


class _Figure(BaseModel):
    panels: Annotated[list[_Panel], Field(max_length=MAX_PANELS)]
    image: str


_FIGURES: TypeAdapter[list[_Figure]] = TypeAdapter(
    Annotated[list[_Figure], Field(max_length=figures.MAX_FIGURES)]
)


@dataclass(eq=False)
class Curve:
    x: Numbers
    y: Numbers
    label: str = ""
    low: Numbers | None = None
    high: Numbers | None = None

    @property
    def spread(self) -> Numbers | None:
        """The half-width of its band, if that lies evenly about it."""
        if self.low is None or self.high is None:
            return None
        return self.high - self.y if np.allclose(self.low + self.high, 2 * self.y) else None

    def at(self, x: Numbers) -> Numbers | None:
        """Its heights at these places, if it has a point at each."""
        if len(x) == len(self.x) and np.allclose(x, self.x, rtol=1e-6, atol=1e-12):
            return self.y
        order = np.argsort(self.x, kind="stable")
        nearest = np.searchsorted(self.x[order], x - 1e-6 * abs(x) - 1e-12)
        if len(x) > len(order) or (nearest == len(order)).any():
            return None
        found = order[nearest]
        return self.y[found] if np.allclose(x, self.x[found], rtol=1e-6, atol=1e-12) else None


@dataclass
class Panel:
    title: str
    xlabel: str
    ylabel: str
    curves: list[Curve]

    @property
    def legend(self) -> list[str]:
        return list(dict.fromkeys(curve.label for curve in self.curves if curve.label))


@dataclass
class Plot:
    """Every panel of every figure that one piece of code drew."""

    panels: list[Panel]
    images: tuple[str, ...] = ()  # base64 PNG
    _taken: dict[Curve, str] = field(default_factory=dict, repr=False)

    @classmethod
    def read(cls, captured: object) -> "Plot":
        """From what the sandbox sent, which may be anything."""
        try:
            sent = _FIGURES.validate_python(captured)
        except ValidationError:
            raise Mismatch(
                f"The figures could not be read. A figure may have {MAX_PANELS} panels, "
                f"and a panel {MAX_CURVES} curves."
            ) from None
        panels = [_panel(panel) for figure in sent for panel in figure.panels]
        return cls(
            [panel for panel in panels if panel.curves],
            tuple(figure.image for figure in sent if _PNG.fullmatch(figure.image)),
        )

    @property
    def curves(self) -> list[Curve]:
        return [curve for panel in self.panels for curve in panel.curves]

    def assert_curve(
        self,
        name: str,
        y: ArrayLike,
        x: ArrayLike | None = None,
        spread: ArrayLike | None = None,
        label: str | Sequence[str] = (),
        within: Tolerance | float | None = None,
        percent: bool = False,
    ) -> Curve:
        """The drawn curve with these heights. `spread` may have a row for each right spread."""
        wanted = _Wanted(name, y, x, spread, label, within)
        self._assert_drawn()
        attempts = [
            (wanted.fault(curve, panel, scale), curve)
            for panel in self.panels
            for curve in panel.curves
            for scale in ([1, 100] if percent else [1])
            if self._taken.get(curve, name) == name
        ]
        if not attempts:
            raise Mismatch(f'There is no curve for "{name}": only {len(self.curves)} drawn.')
        (_, _, fault), curve = min(attempts, key=lambda attempt: attempt[0])
        if fault:
            raise Mismatch(fault)
        self._taken[curve] = name
        return curve

    def assert_labels(self, *labels: Label) -> None:
        self._assert_drawn()
        for panel in self.panels:
            means = [curve for curve in panel.curves if not _is_edge(curve, panel)]
            present = {
                "x": (panel.xlabel, "label on its x axis"),
                "y": (panel.ylabel, "label on its y axis"),
                "title": (panel.title, "title"),
                "legend": (len(means) < 2 or panel.legend, "legend to tell its curves apart"),
            }
            if missing := [present[label][1] for label in labels if not present[label][0]]:
                subject = "The plot" if len(self.panels) == 1 else "A panel"
                raise Mismatch(f"{subject} has no {' and no '.join(missing)}.")

    def _assert_drawn(self) -> None:
        if not self.panels:
            raise Mismatch("No curve was drawn with matplotlib.")


def capture(side: Remote, code: str, names: Mapping[str, object]) -> Plot:
    """What the code draws. The student's figures are also kept for the marker."""
    trial = current_trial()
    pictured, call = side is trial.student, code.splitlines()[-1]
    captured = side.call(figures.draw, code, dict(names), pictured, about=lambda: call)
    side.last_call = None  # feedback has no use for the records
    plot = Plot.read(captured)
    trial.images += plot.images
    return plot


def _curve(sent: _Points) -> Curve:
    x, y = np.array(sent.x), np.array(sent.y)
    drawn = np.isfinite(x) & np.isfinite(y)
    return Curve(x[drawn], y[drawn], sent.label)


def _panel(sent: _Panel) -> Panel:
    curves = [curve for curve in map(_curve, sent.curves) if len(curve.x)]
    bands = [(_curve(low), _curve(high)) for low, high in sent.bands]
    for curve in curves:
        around = [
            (abs(low + high - 2 * curve.y).max(), low, high)
            for low, high in ((low.at(curve.x), high.at(curve.x)) for low, high in bands)
            if low is not None and high is not None
            if (np.maximum(low - curve.y, curve.y - high) <= 1e-9 * abs(curve.y)).all()
        ]
        if around:
            _, curve.low, curve.high = min(around, key=lambda band: band[0])
    return Panel(sent.title, sent.xlabel, sent.ylabel, curves)


def _is_edge(curve: Curve, panel: Panel) -> bool:
    """Whether it is one of two lines that mark the spread of the only other curve."""
    if len(panel.curves) != 3 or any(len(other.y) != len(curve.y) for other in panel.curves):
        return False
    low, middle, high = sorted(panel.curves, key=lambda other: other.y.sum())
    return curve is not middle and np.allclose(low.y + high.y, 2 * middle.y)


class _Wanted:
    """A curve that must be drawn."""

    def __init__(
        self,
        name: str,
        y: ArrayLike,
        x: ArrayLike | None,
        spread: ArrayLike | None,
        label: str | Sequence[str],
        within: Tolerance | float | None,
    ) -> None:
        self.name = name
        self.y = np.asarray(y, float)
        self.x = None if x is None else np.asarray(x, float)
        self.spreads = None if spread is None else np.atleast_2d(np.asarray(spread, float))
        self.words = [label] if isinstance(label, str) else list(label)
        self.within = Tolerance.of(within)
        rows = [self.y, *([] if self.x is None else [self.x])]
        rows += [] if self.spreads is None else list(self.spreads)
        if not all(row.shape == (self.y.size,) and row.size for row in rows):
            raise StaffFault(f'The curve "{name}" needs an x and a spread for each of its heights.')

    def fault(self, curve: Curve, panel: Panel, scale: int) -> tuple[int, float, str]:
        """How far the curve is from being this one, and in words; no words if it is."""
        nearest = f'No curve shows "{self.name}". The nearest'
        heights = curve.y if self.x is None else curve.at(self.x)
        if heights is None:
            return 4, 0, f"{nearest} has x = {show(curve.x)}; expected {show(self.x)}."
        if len(heights) != len(self.y):
            return 4, 0, f"{nearest} has {counted(len(heights), 'point')}; expected {len(self.y)}."
        places = curve.x if self.x is None else self.x
        if not (close := self.within.allows(heights / scale, self.y)).all():
            first = np.argmin(close)
            return (
                3,
                abs(heights / scale - self.y).mean(),
                f"{nearest} is {show(heights[first])} at x = {places[first]:g}; "
                f"expected {show(self.y[first] * scale)}.",
            )
        if fault := self._spread_fault(curve, panel, places, scale):
            return 2, 0, fault
        caption = curve.label or f"{panel.title} {panel.ylabel}"
        if self.words and not any(_mentions(caption, word) for word in self.words):
            said = f"is labelled {show(curve.label)}" if curve.label else "has no legend entry"
            return 1, 0, f'The curve of "{self.name}" {said}; expected "{self.words[0]}" in it.'
        return 0, 0, ""

    def _spread_fault(self, curve: Curve, panel: Panel, places: Numbers, scale: int) -> str:
        if self.spreads is None:
            return ""
        edges = [edge / scale for edge in _edges(curve, panel, places)]
        for spread in self.spreads:
            sides = self.y - spread, self.y + spread
            if all(any(self.within.allows(e, side).all() for e in edges) for side in sides):
                return ""
        if curve.low is None or curve.high is None:
            return f'The curve of "{self.name}" has no error band or bars that cover every point.'
        low, high = edges[:2]
        right = self.y - self.spreads[0], self.y + self.spreads[0]
        worst = np.argmax(abs(low - right[0]) + abs(high - right[1]))
        return (
            f'At x = {places[worst]:g}, the spread of "{self.name}" runs from '
            f"{low[worst] * scale:.6g} to {high[worst] * scale:.6g}; "
            f"expected {right[0][worst] * scale:.6g} to {right[1][worst] * scale:.6g}."
        )


def _edges(curve: Curve, panel: Panel, places: Numbers) -> Iterator[Any]:
    """What may mark a curve's spread: its own band first, then the panel's other lines."""
    own = [Curve(curve.x, side) for side in (curve.low, curve.high) if side is not None]
    for line in [*own, *panel.curves]:
        if line is not curve and (heights := line.at(places)) is not None:
            yield heights


def _mentions(text: str, word: str) -> bool:
    """A number must stand whole, so that 0.1 is not found in 0.15, though it is in 0.10."""
    if re.fullmatch(r"\d*\.?\d+", word):
        return float(word) in map(float, re.findall(r"\d*\.?\d+", text))
    return word.casefold() in text.casefold()


def plotted(side: Module, code: str, /, **names: object) -> Plot:
    """For pytest graders: run statements among the work's own names, and read what they draw."""
    return capture(side.__remote__, textwrap.dedent(code).strip(), names)
