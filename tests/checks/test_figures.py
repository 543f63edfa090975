"""Figures drawn in many styles are read as the same numbers."""

import base64

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import pyplot as plt
from matplotlib.figure import Figure

from fairmark.checks.plots import Plot
from fairmark.errors import StaffFault
from fairmark.sandbox.inside import figures
from fairmark.values.compare import Mismatch

X, Y, S = np.array([1, 2, 4]), np.array([0.5, 0.7, 0.6]), np.array([0.1, 0.05, 0.2])


def drawn(code, image=False):
    with figures.capturing(pictured=image) as records:
        exec(code, {"plt": plt, "pd": pd, "Figure": Figure, "x": X, "y": Y, "s": S})
    return Plot.read(records)


@pytest.mark.parametrize(
    "code",
    [
        "plt.plot(x, y)",
        "plt.plot(x[::-1], y[::-1])",
        "plt.plot([0, *x], [9, *y])",
        "plt.semilogy(x, y, 'o--')",
        "plt.step(x, y)",
        "plt.plot(y); plt.xticks(range(3), x)",
        "plt.plot(x, y); plt.xticks([1, 2], ['10', '20'])",
        "pd.DataFrame({'a': y, 'b': s}, index=x).plot.bar()",
        "plt.plot(list(map(str, x)), y)",
        "plt.bar(list(map(str, x)), y)",
        "plt.scatter(x, y)",
        "plt.bar(x, y)",
        "plt.barh(x, y)",
        "plt.stairs(y, [0.5, 1.5, 2.5, 5.5])",
        "for a, b in zip(x, y): plt.plot(a, b, 'o')",
        "for a, b in zip(x, y): plt.scatter(a, b, c='r'); plt.scatter(a, 0, c='b')",
        "pd.Series(y, x).plot()",
        "Figure().subplots().plot(x, y)",
        "plt.plot(x, -y); plt.twinx().plot(x, y)",
        "plt.plot(x, y); plt.show()",
        "plt.plot(x, y); plt.savefig('no/such/folder/loss.png'); plt.clf()",
        "plt.plot(x, y); plt.close('all')",
        "import io; plt.plot(x, y); plt.savefig(io.BytesIO(), dpi=10); plt.clf()",
    ],
)
def test_a_curve_is_read_however_it_is_drawn(code):
    drawn(code).assert_curve("mean", Y, X)


@pytest.mark.parametrize(
    "code",
    [
        "plt.plot(x, y); plt.fill_between(x, y - s, y + s)",
        "plt.fill_between(x, 0, 9); plt.fill_between(x, y + s, y - s); plt.plot(x, y)",
        "plt.errorbar(x, y, s, capsize=3)",
        "plt.errorbar(x, y, yerr=s, xerr=0.1)",
        "plt.bar(x, y, yerr=s)",
        "for a, b, c in zip(x, y, s): plt.errorbar(a, b, c, fmt='o')",
        "plt.plot(x, y + s, ':'); plt.plot(x, y); plt.plot(x, y - s, ':')",
    ],
)
def test_a_spread_is_read_however_it_is_drawn(code):
    plot = drawn(code)
    plot.assert_curve("mean", Y, X, spread=[2 * S, S])
    plot.assert_labels("legend")  # one curve needs none
    with pytest.raises(Mismatch):
        plot.assert_curve("mean", Y, X, spread=S**2)


@pytest.mark.parametrize(
    "code",
    [
        "plt.plot(x, y, label='Training'); plt.plot(x, s, label='Test'); plt.legend()",
        "plt.plot(x, y, 'k'); plt.plot(x, s, 'k'); plt.legend(['train', 'test'])",
        "plt.errorbar(x, y, s, label='train'); plt.bar(x, s, label='test'); plt.figlegend()",
        "plt.plot(x, y, 'k-', x, s, 'k:'); plt.plot([], 'k:', label='test');"
        "plt.plot([], 'k-', label='train'); plt.legend()",
        "pd.DataFrame({'train': y, 'test': s}, x).plot()",
        "plt.plot(x, y); plt.title('train'); plt.show(); plt.plot(x, s); plt.ylabel('test')",
    ],
)
def test_curves_are_named_as_a_reader_would_name_them(code):
    plot = drawn(code)
    plot.assert_curve("first", Y, label="train")
    with pytest.raises(Mismatch, match='expected "train"'):
        plot.assert_curve("second", S, label="train")
    plot.assert_curve("second", S, label=["valid", "test"])
    plot.assert_labels("legend")


@pytest.mark.parametrize(
    ("code", "asked", "message"),
    [
        ("pass", {}, "No curve was drawn"),
        ("plt.plot(x, y, visible=False); plt.plot(x, y, alpha=0)", {}, "No curve was drawn"),
        ("plt.plot(x, y); plt.clf()", {}, "No curve was drawn"),
        ("plt.axhline(0.5); plt.axvline(1)", {}, "No curve was drawn"),
        ("plt.plot(x, s, x, y + 0.01)", {}, "nearest is 0.51 at x = 1; expected 0.5"),
        ("plt.plot(x, 100 * y)", {}, "nearest is 50.0"),
        ("plt.plot(y)", {"x": X}, r"has x = array\(\[0.0, 1.0, 2.0\]\)"),
        ("plt.plot(y[:2])", {}, "has 2 points; expected 3"),
        ("plt.plot([0.5, float('nan'), 0.6])", {}, "has 2 points"),
        ("plt.plot(x, y)", {"spread": S}, "no error band or bars"),
        ("plt.errorbar(x, y, 2 * s)", {"spread": S}, "from 0.2 to 1; expected 0.4 to 0.8"),
        ("plt.plot(x, y, label='train')", {"label": "train"}, "has no legend entry"),
        ("plt.plot(y, label='e=0.15'); plt.legend()", {"label": "0.1"}, "labelled 'e=0.15'"),
    ],
)
def test_a_wrong_plot_is_told_what_differs(code, asked, message):
    with pytest.raises(Mismatch, match=message):
        drawn(code).assert_curve("mean", Y, **asked)


def test_percentages_and_tolerance():
    plot = drawn("plt.errorbar(x, 100 * y + 0.4, 100 * s)")
    plot.assert_curve("mean", Y, spread=S, within=0.005, percent=True)
    with pytest.raises(Mismatch):
        plot.assert_curve("mean", Y, within=0.003, percent=True)


def test_one_drawn_curve_cannot_stand_for_two():
    plot = drawn("plt.plot(y)")
    plot.assert_curve("training", Y)
    with pytest.raises(Mismatch, match="only 1 drawn"):
        plot.assert_curve("test", Y)


def test_labels():
    bare = drawn("plt.plot(x, y, x, s); plt.ylabel(' ')")
    with pytest.raises(Mismatch, match="no label on its y axis and no title and no legend"):
        bare.assert_labels("y", "title", "legend")
    shared = drawn(
        "f, (a, b) = plt.subplots(2, sharex=True); a.plot(y); b.plot(s); b.set_xlabel('n');"
        "f.supylabel('error'); f.suptitle('Errors')"
    )
    shared.assert_labels("x", "y", "title", "legend")


def test_each_figure_is_pictured_once_and_earlier_ones_not_at_all():
    plt.switch_backend("agg")
    plt.plot([7, 7])
    plot = drawn("import io; plt.plot(y); plt.savefig(io.BytesIO(), dpi=10); plt.show()", True)
    assert [curve.y.tolist() for curve in plot.curves] == [Y.tolist()]
    [image] = plot.images
    assert int.from_bytes(base64.b64decode(image)[16:20], "big") == figures.IMAGE_PIXELS


def test_a_label_that_cannot_be_rendered_spoils_only_the_picture():
    plot = drawn(r"plt.plot(y); plt.title(r'$\nosuch$')", image=True)
    plot.assert_curve("mean", Y)
    assert plot.images == ()


def test_a_misshapen_expectation_is_the_rubrics_fault():
    with pytest.raises(StaffFault):
        drawn("plt.plot(y)").assert_curve("mean", [])


def test_a_forged_image_is_dropped():
    assert Plot.read([{"panels": [], "image": 'iVBORw0KGgo" onerror="alert(1)'}]).images == ()


numbers = st.lists(st.floats(), max_size=3)
points = st.fixed_dictionaries({"x": numbers, "y": numbers}) | st.none()
texts = dict.fromkeys(["title", "xlabel", "ylabel"], st.just(""))
panels = st.fixed_dictionaries(
    {"curves": st.lists(points, max_size=3), "bands": st.lists(st.tuples(points, points)), **texts}
)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@settings(derandomize=True, database=None, deadline=None, max_examples=100)
@given(panels | st.text())
def test_whatever_the_sandbox_sends_is_a_plain_failure(panel):
    with pytest.raises(Mismatch):
        Plot.read([{"panels": [panel], "image": ""}]).assert_curve("mean", Y, X, spread=S)
