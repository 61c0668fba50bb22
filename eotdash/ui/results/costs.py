"""The parts of the Costs page."""

from functools import partial
from typing import NamedTuple

import streamlit as st

from eotdash.analysis.labels.answers import fitted_answers
from eotdash.analysis.sources.costs import cell_items, main_confusion, source_cells, vote_columns
from eotdash.analysis.sources.ranking import ranking
from eotdash.charts.costs import CELL, Measure, colour_range, heatmap, speaking_bars
from eotdash.posterior import Fit
from eotdash.ui.results.health import show_unassessed
from eotdash.ui.shell.session import per_fit
from eotdash.ui.widgets.tables import show_items
from eotdash.ui.widgets.text import code
from eotdash.votes import UNKNOWN
from eotdash.wording import count

MOST_SOURCES = 12
_VIEWS: dict[str, Measure] = {"Share of votes": "share", "Cost": "cost"}
_HOW_TO_READ = {
    "share": "Each row is a true class, and shows how the source's votes on it split. "
    "A good source is dark on the diagonal alone.",
    "cost": "A cost is how reluctant the source is to cast that vote for that true class. "
    "A good source has low costs on the diagonal and high ones elsewhere. Each row sums to 1.",
}
_HOW_TO_READ_A_RULE = (
    "A source that only ever votes one class gets bars: how often it votes, for each true class. "
    "A good one has a long bar for its own class alone."
)
# Streamlit doesn't tell a page its width. These are the pixels left for cells on a laptop.
_PAGE_WIDTH, _AXIS_WIDTH = 940, 120


class Cell(NamedTuple):
    source: str
    row: int
    column: int


def choose_sources(fit: Fit) -> list[str]:
    ranked = per_fit(ranking)
    known = ranked.dropna(subset="rank")["source"]
    if alone := list(ranked["source"][len(known) :]):
        show_unassessed(alone)
    if not len(known):
        st.stop()
    ends = list(dict.fromkeys([*known[-1:], *known[:1]]))
    return st.multiselect(
        "Sources, worst first",
        list(known[::-1]),
        ends,
        key=_key(fit, "sources"),
        max_selections=MOST_SOURCES,
        select_all=len(ranked) <= MOST_SOURCES,
        persist_state="session",
    )


def show_verdict(fit: Fit, source: str) -> Cell:
    """Says what the source confuses most, and returns that cell."""
    confusion = main_confusion(fit, per_fit(fitted_answers), source)
    if confusion is None:
        st.markdown(f"#### {code(source)} never votes against the model's label.")
        own = _side(fit, source) or 0
        return Cell(source, own, own)
    cell = Cell(source, *confusion)
    items = len(cell_items(per_fit(fitted_answers), *cell))
    true, voted = (code(fit.votes.classes[side]) for side in confusion)
    st.markdown(
        f"#### The most common mistake of {code(source)}: {voted} for {true}, on {count(items, 'item')}."
    )
    return cell


def show_heatmaps(fit: Fit, sources: list[str], first: Cell) -> Cell:
    """Returns the cell that was clicked last, or `first` if that one is no longer shown."""
    clicked = st.session_state.get(_key(fit, "cell"))
    cell = clicked if clicked and clicked.source in sources else first
    view = st.segmented_control(
        "Show",
        list(_VIEWS),
        default="Share of votes",
        required=True,
        key="costs view",
        label_visibility="collapsed",
        persist_state="session",
    )
    measure, size = _VIEWS[view], len(vote_columns(fit))
    sides = [_side(fit, source) if measure == "share" else None for source in sources]
    guides = dict.fromkeys(_HOW_TO_READ[measure] if side is None else _HOW_TO_READ_A_RULE for side in sides)
    st.caption(f"{' '.join(guides)} Ranges are 90% intervals. Click to list the items.")

    tables = [source_cells(fit, source) for source in sources]
    domain = colour_range(tables, measure)
    across = 1 if size > 12 else min(len(sources), 3 if size <= 4 else 2)
    columns = max(across, 2 if size <= 5 else 1)
    for place, (source, cells, side) in enumerate(zip(sources, tables, sides, strict=True)):
        if place % columns == 0:
            row = st.columns(columns, gap="medium")
        chosen = (cell.row, cell.column) if source == cell.source else None
        if side is None:
            chart = heatmap(cells, measure, domain, _PAGE_WIDTH // columns - _AXIS_WIDTH, chosen)
        else:
            chart = speaking_bars(cells, side, chosen)
        key = _key(fit, f"heatmap {source} {chosen}")
        with row[place % columns]:
            only = "" if side is None else f" only votes {code(fit.votes.classes[side])}"
            st.markdown(f"**{code(source)}**{only}")
            on_click = partial(_remember, key, source, _key(fit, "cell"))
            st.altair_chart(chart, key=key, on_select=on_click, alt=f"{view} by true class and vote")
    return cell


def _remember(chart: str, source: str, key: str) -> None:
    if picked := st.session_state[chart]["selection"].get(CELL):
        st.session_state[key] = Cell(source, int(picked[0]["row"]), int(picked[0]["column"]))


def show_cell(fit: Fit, cell: Cell) -> None:
    answers = per_fit(fitted_answers)
    rows = cell_items(answers, *cell)
    bar = _side(fit, cell.source) is not None and _VIEWS[st.session_state["costs view"]] == "share"
    st.subheader(f"{count(len(rows), 'item')} in the outlined {'row' if bar else 'cell'}", anchor=False)
    said = _in_words(fit, cell, interval=True)
    st.markdown(f"{code(cell.source)}: {said}. An item's true class is taken to be the model's label.")
    show_items(answers, rows, f"cell {cell}")


def _in_words(fit: Fit, cell: Cell, interval: bool = False) -> str:
    share, low, high = fit.posterior.response[:, fit.votes.sources.index(cell.source), cell.row, cell.column]
    classes = fit.votes.classes
    does = f"votes {code(classes[cell.column])}" if cell.column < len(classes) else "casts no vote"
    # A rule's shares count its silence too, so they are often below 1%.
    rule = _side(fit, cell.source) is not None
    form, often = (
        (".1%", f"on about {share:.1%} of those items") if rule else (".0%", f"about {share:.0%} of the time")
    )
    doubt = f" (90% interval {low:{form}} to {high:{form}})" if interval else ""
    return f"when the truth is {code(classes[cell.row])}, it {does} {often}{doubt}"


def _side(fit: Fit, source: str) -> int | None:
    """The only class of a one-sided source."""
    side = int(fit.posterior.side[fit.votes.sources.index(source)])
    return None if side == UNKNOWN else side


def _key(fit: Fit, name: str) -> str:
    """A choice holds for as long as the sources and the columns are the same."""
    ranked = frozenset(per_fit(ranking).dropna(subset="rank")["source"])
    return f"costs {name} {hash((ranked, vote_columns(fit)))}"
