"""The parts of the Costs page."""

from functools import partial
from typing import NamedTuple

import numpy as np
import streamlit as st

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.groups.comparison import members
from eotdash.analysis.sources.costs import cell_items
from eotdash.charts.costs import CELL, UNSURE, View, heatmap, speaking_bars
from eotdash.reports.headlines import DIVIDED
from eotdash.ui.results.health import show_cautions
from eotdash.ui.widgets.tables import show_items
from eotdash.ui.widgets.text import code, markdown
from eotdash.wording import count, shortened

MOST_SOURCES = 12
_VIEWS: dict[View, str] = {"share": "Votes", "cost": "Costs", "lead": "Against the team"}
_HOW_TO_READ = {
    "share": "Each row is a true class, and shows how the source's votes on it split: "
    "blue is right, orange wrong.",
    "cost": "A cost is how reluctant the source is to cast that vote for that true class, and each row sums "
    "to 1. "
    "The cheaper a cell against its row, the stronger its colour: blue if right, orange if wrong.",
    "lead": "Its share of votes less the rest of the team's, in points: "
    "blue is better than the team, orange worse.",
}
_HOW_TO_READ_A_RULE = (
    "A source that only ever votes one class gets bars: how often it votes, for each true class."
)
# Streamlit doesn't tell a page its width. These are the pixels left for cells on a laptop.
_PAGE_WIDTH, _AXIS_WIDTH = 940, 100


class Cell(NamedTuple):
    source: str
    row: int
    column: int


def choose(diagnosis: Diagnosis) -> tuple[list[str], View]:
    worst_first = diagnosis.ranking.worst_first
    if not diagnosis.assessable.all():
        show_cautions(diagnosis)
    if not worst_first:
        st.stop()
    seen = diagnosis.ranking.among(diagnosis.well_seen).worst_first
    weakest = seen[: 2 if len(diagnosis.votes.classes) <= 6 else 1]
    picker, views = st.columns([3, 2], vertical_alignment="bottom")
    sources = picker.multiselect(
        "Sources" if diagnosis.divided else "Sources, worst first",
        worst_first,
        list(dict.fromkeys([*weakest, seen[-1]])),
        key=_key(diagnosis, "sources"),
        max_selections=MOST_SOURCES,
        select_all=len(worst_first) <= MOST_SOURCES,
        persist_state="session",
    )
    view = views.segmented_control(
        "Show",
        list(_VIEWS),
        default="share",
        format_func=_VIEWS.__getitem__,
        required=True,
        key="costs view",
        label_visibility="collapsed",
        persist_state="session",
    )
    return sources, view


def show_verdict(diagnosis: Diagnosis, source: str) -> Cell:
    """Says what the source confuses, and returns that cell."""
    index, classes = diagnosis.votes.sources.index(source), diagnosis.votes.classes
    wrong = diagnosis.confusions.counts[index] * (1 - np.eye(len(classes)))
    commonest = tuple(map(int, np.unravel_index(wrong.argmax(), wrong.shape)))
    main = diagnosis.review.main_confusions(index)
    cell = Cell(source, *(main[0] if main else commonest))
    items = count(len(cell_items(diagnosis.truth.answers, *cell)), "item")
    mistake = f"{code(classes[cell.column])} for {code(classes[cell.row])}, on {items}"
    if blind := diagnosis.review.blind.get(index):
        st.markdown(f"#### {code(source)}: {markdown(blind.headline)}")
    elif main:
        st.markdown(f"#### The main confusion of {code(source)}: it votes {mistake}.")
    elif diagnosis.profiles.one_sided[index]:
        st.markdown(f"#### {code(source)} wrongly votes {mistake}.")
    else:
        st.markdown(f"#### No confusion of {code(source)} stands out from the team's.")
    if diagnosis.divided:
        st.markdown(f"{DIVIDED} Until that is settled, the true class here lies between their opinions.")
    return cell


def show_heatmaps(diagnosis: Diagnosis, sources: list[str], view: View, first: Cell) -> Cell:
    """Returns the cell that was clicked last, or `first` if that one is no longer shown."""
    clicked = st.session_state.get(_key(diagnosis, "cell"))
    cell = clicked if clicked and clicked.source in sources else first
    size, short = len(diagnosis.confusions.columns), shortened(sources, 40)
    guides: dict[str, None] = {}
    across = 1 if size > 20 else max(2, min(len(sources), 4 if size <= 3 else 3 if size <= 6 else 2))
    for place, source in enumerate(sources):
        if place % across == 0:
            row = st.columns(across)
        index = diagnosis.votes.sources.index(source)
        cells, side = diagnosis.confusions.cells(np.array([index])), int(diagnosis.profiles.side[index])
        chosen = (cell.row, cell.column) if source == cell.source else None
        if (
            bars := diagnosis.profiles.one_sided[index]
            and view != "cost"
            and not diagnosis.profiles.blanket[index]
        ):
            chart = speaking_bars(cells, side, chosen)
        else:
            chart = heatmap(cells, view, _PAGE_WIDTH // across - _AXIS_WIDTH, chosen)
        guides[_HOW_TO_READ_A_RULE if bars else _HOW_TO_READ[view]] = None
        key = _key(diagnosis, f"heatmap {source} {chosen}")
        with row[place % across]:
            only = f" only votes {code(diagnosis.votes.classes[side])}" if bars else ""
            st.markdown(f"**{code(short[source])}**{only}")
            on_click = partial(_remember, key, source, _key(diagnosis, "cell"))
            st.altair_chart(chart, key=key, on_select=on_click, alt=f"{_VIEWS[view]} by true class and vote")
    st.caption(
        f"{' '.join(guides)} A dashed cell is uncertain by more than {100 * UNSURE:.0f} points. "
        "Hover for the values and their 90% intervals, and click to list the items."
    )
    return cell


def show_groups(diagnosis: Diagnosis, view: View) -> None:
    groups, size = diagnosis.once(members), len(diagnosis.confusions.columns)
    if not groups:
        return
    st.subheader("By group", anchor=False)
    across = 1 if size > 20 else 3 if size <= 6 < 3 * len(groups) else 2
    for place, (name, sources) in enumerate(list(groups.items())[:MOST_SOURCES]):
        if place % across == 0:
            row = st.columns(across)
        with row[place % across]:
            st.markdown(f"**{code(name)}**, {count(len(sources), 'source')}")
            chart = heatmap(diagnosis.confusions.cells(sources), view, _PAGE_WIDTH // across - _AXIS_WIDTH)
            st.altair_chart(chart, key=f"group heatmap {place}", alt=f"{_VIEWS[view]} of a group")


def _remember(chart: str, source: str, key: str) -> None:
    if picked := st.session_state[chart]["selection"].get(CELL):
        st.session_state[key] = Cell(source, int(picked[0]["row"]), int(picked[0]["column"]))


def show_cell(diagnosis: Diagnosis, cell: Cell) -> None:
    index, classes = diagnosis.votes.sources.index(cell.source), diagnosis.votes.classes
    rows = cell_items(diagnosis.truth.answers, *cell)
    share, low, high = diagnosis.confusions.shares[:, index, cell.row, cell.column]
    does = f"votes {code(classes[cell.column])}" if cell.column < len(classes) else "casts no vote"
    # A rule's shares count its silence too, so they are often below 1%.
    form = ".1%" if diagnosis.profiles.one_sided[index] else ".0%"
    st.subheader(f"{count(len(rows), 'item')} in the outlined cell", anchor=False)
    st.markdown(
        f"When the truth is {code(classes[cell.row])}, {code(cell.source)} {does} on about {share:{form}} of "
        f"those items (90% interval {low:{form}} to {high:{form}}). "
        "The list goes by an item's known label, or "
        "else its likeliest. The share also counts the chance that this is wrong."
    )
    show_items(diagnosis.truth.answers, rows, f"cell {cell}")


def _key(diagnosis: Diagnosis, name: str) -> str:
    """A choice holds for as long as the sources and the columns are the same."""
    return f"costs {name} {hash((frozenset(diagnosis.ranking.worst_first), diagnosis.confusions.columns))}"
