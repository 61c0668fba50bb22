"""Colours that colour-blind readers can tell apart on a light or a dark page, and safe text for Plotly."""

import html
from collections.abc import Iterable
from itertools import takewhile
from typing import Any, Final

import altair as alt
import pandas as pd

Spec = dict[str, Any]
"""A Vega-Lite chart, as JSON."""

# Okabe and Ito's palette, with a blue light enough for a dark page.
BLUE = "#2b83c6"
ORANGE = "#e69f00"
GREEN = "#009e73"
RED = "#d55e00"
PINK = "#cc79a7"
SKY = "#56b4e9"
YELLOW = "#c9b900"
GREY = "#8a919c"

CATEGORIES = (BLUE, ORANGE, GREEN, PINK, SKY, RED, YELLOW, GREY)

# One meaning has one colour on every page.
GOOD, BAD, NEUTRAL = BLUE, RED, GREY
MODEL, MAJORITY, GOLD = BLUE, GREEN, ORANGE

COST_SCHEME: Final = "viridis"
"""For costs and densities. Altair and Plotly both know it by this name."""
SHARE_SCHEME: Final = "blues"
"""For shares and probabilities."""
SHARE_RAMP = ("#f4f8fc", "#6baed6", "#08306b")
"""The same, from nearly white, so that a share of nothing looks empty."""
PALE_UP_TO = 0.52
"""On `share_scale`, dark ink reads better up to here, and white beyond."""
INK = "#16202a"


def share_scale(domain: tuple[float, float] = (0, 1)) -> alt.Scale:
    return alt.Scale(type="pow", exponent=0.7, range=SHARE_RAMP, domain=domain, interpolate="lab")


def group_scale(groups: pd.Series) -> alt.Scale:
    """`groups` is categorical, so that a group keeps its colour where others are not drawn."""
    return alt.Scale(domain=list(groups.cat.categories), range=list(CATEGORIES))


def name_axis(names: Iterable[str], letters: int = 28, **options: Any) -> alt.Axis:
    """Shows every name. Long ones lose first what they all share, such as an address's domain."""
    head, tail = shared_ends(list(names), letters)
    kept = f"substring(datum.label, {head}, length(datum.label) - {tail})"
    label = f"'{'…' if head else ''}' + {kept} + '{'…' if tail else ''}'"
    cut = f"truncate({label}, {letters}, 'center')"
    return alt.Axis(labelExpr=cut, labelLimit=0, labelOverlap=False, labelFlush=False, **options)


def shared_ends(names: list[str], letters: int) -> tuple[int, int]:
    """How many letters to cut from the start and from the end of every name."""
    if len(set(names)) < 2 or (longest := max(map(len, names))) <= letters:
        return 0, 0
    spare = min(map(len, names)) - 1
    tail = min(_shared_start([name[::-1] for name in names]), spare)
    return max(0, min(_shared_start(names), longest - tail - letters + 2, spare - tail)), tail


def _shared_start(names: list[str]) -> int:
    return len(list(takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))))


def plotly_text(name: str) -> str:
    """A user's text for a Plotly tick, title or hover label, all of which render HTML."""
    return html.escape(str(name), quote=False).replace("%{", "&#37;{")
