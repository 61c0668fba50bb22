"""The parts of the Confusions page."""

from functools import partial
from typing import NamedTuple

import numpy as np
import streamlit as st

from eotdash.analysis.coaching.feedback import main_confusions
from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.groups.comparison import members
from eotdash.analysis.sources.costs import cell_items
from eotdash.charts.costs import CELL, UNSURE, View, heatmap, speaking_bars
from eotdash.reports import headlines, one_source
from eotdash.ui.results.health import show_cautions
from eotdash.ui.results.source_view import open_source
from eotdash.ui.shell.session import go_to
from eotdash.ui.widgets.tables import show_items
from eotdash.ui.widgets.text import code, markdown
from eotdash.wording import count, shortened

MOST_SOURCES = 12
FEW_CLASSES, MANY_CLASSES = 6, 20
"""Three heatmaps fit side by side up to the first, and two up to the second."""
_VIEWS: dict[View, str] = {"share": "Votes", "cost": "Posterior cost matrices", "lead": "Against the team"}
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


def require_something_to_show(diagnosis: Diagnosis) -> None:
    """The page ends here if no source can be assessed."""
    if len(diagnosis.votes.sources) == 1 and not diagnosis.assessable.any():
        st.markdown(
            f"#### It takes known labels to tell where {code(diagnosis.votes.sources[0])} goes wrong."
        )
        if st.button("Check some items", type="primary", icon=":material/fact_check:"):
            go_to("check")
    elif not diagnosis.assessable.all():
        show_cautions(diagnosis)
    if not diagnosis.assessable.any():
        st.stop()


def choose(diagnosis: Diagnosis) -> tuple[list[str], View]:
    """The sources to draw, at first the weakest beside the best, and what their cells show."""
    ranking, has_team = diagnosis.ranking, len(diagnosis.votes.sources) > 1
    sources = list(ranking.worst_first)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if has_team:
            seen = ranking.contenders.worst_first
            weakest = seen[: 2 if len(diagnosis.votes.classes) <= FEW_CLASSES else 1]
            sources = st.multiselect(
                "Sources" if ranking.is_split else "Sources, worst first",
                sources,
                list(dict.fromkeys([*weakest, seen[-1]])),
                key=_key(diagnosis, "sources"),
                max_selections=MOST_SOURCES,
                select_all=len(sources) <= MOST_SOURCES,
                persist_state="session",
            )
        view = st.segmented_control(
            "Show",
            [view for view in _VIEWS if has_team or view != "lead"],
            default="share",
            format_func=_VIEWS.__getitem__,
            required=True,
            key="costs view" if has_team else "costs view, alone",
            label_visibility="collapsed",
            persist_state="session",
        )
    return sources, view


def show_main_confusion(diagnosis: Diagnosis, source: str) -> Cell:
    """Says what the source confuses, and returns that cell."""
    index, classes, inquiry = (
        diagnosis.votes.sources.index(source),
        diagnosis.votes.classes,
        diagnosis.review.inquiry,
    )
    counts = diagnosis.confusions.counts[index]
    if inquiry.is_alone and one_source.is_measured(diagnosis):
        counts = inquiry.checks.table[index] + 1e-6 * counts
    wrong = np.where(np.eye(len(classes), dtype=bool), -1, counts)
    main = [] if inquiry.is_alone else main_confusions(inquiry, index)
    row, column = main[0] if main else np.unravel_index(wrong.argmax(), wrong.shape)
    cell = Cell(source, int(row), int(column))

    items = count(len(cell_items(diagnosis.truth.answers, *cell)), "item")
    mistake = f"{code(classes[cell.column])} for {code(classes[cell.row])}, on {items}"
    if blind := inquiry.blind.get(index):
        said = f"{code(source)}: {markdown(blind.headline)}"
    elif inquiry.is_alone:
        said = markdown(one_source.main_mistake(diagnosis) or one_source.headline(diagnosis)[0])
    elif main:
        said = f"The main confusion of {code(source)}: it votes {mistake}."
    elif diagnosis.profiles.one_sided[index]:
        said = f"{code(source)} wrongly votes {mistake}."
    else:
        said = f"No confusion of {code(source)} stands out from the team's."
    st.markdown(f"#### {said}")
    if diagnosis.ranking.is_split:
        st.markdown(
            f"{headlines.DIVIDED} Until that is settled, the true class here lies between their opinions."
        )
    return cell


def show_heatmaps(diagnosis: Diagnosis, sources: list[str], view: View, first: Cell) -> Cell:
    """Returns the cell that was clicked last, or `first` if that one is no longer shown."""
    clicked = st.session_state.get(_key(diagnosis, "cell"))
    cell = clicked if clicked and clicked.source in sources else first
    across, short = _across(diagnosis, len(sources)), shortened(sources, 40)
    guides = []
    for place, source in enumerate(sources):
        if place % across == 0:
            row = st.columns(across)
        with row[place % across]:
            chosen = (cell.row, cell.column) if source == cell.source else None
            guides += _show_heatmap(diagnosis, source, short[source], view, across, chosen)
    st.caption(" ".join([*dict.fromkeys(guides), "Click a cell to list its items."]))
    return cell


def _show_heatmap(
    diagnosis: Diagnosis, source: str, name: str, view: View, across: int, chosen: tuple[int, int] | None
) -> list[str]:
    """Returns the sentences that say how to read it."""
    index, profiles = diagnosis.votes.sources.index(source), diagnosis.profiles
    cells, title = diagnosis.confusions.cells(np.array([index])), f"**{code(name)}**"
    if profiles.one_sided[index] and not profiles.blanket[index] and view != "cost":
        side = int(profiles.side[index])
        chart, guide = speaking_bars(cells, side, chosen), [_HOW_TO_READ_A_RULE]
        title += f" only votes {code(diagnosis.votes.classes[side])}"
    else:
        chart, guide = heatmap(cells, view, _PAGE_WIDTH // across - _AXIS_WIDTH, chosen), [_HOW_TO_READ[view]]
        if (cells["share_high"] - cells["share_low"] > UNSURE).any():
            guide.append(f"A dashed cell is uncertain by more than {100 * UNSURE:.0f} points.")
    st.button(title, _key(diagnosis, f"open {source}"), on_click=open_source, args=(source,), type="tertiary")
    key = _key(diagnosis, f"heatmap {source} {chosen}")
    on_click = partial(_remember, key, source, _key(diagnosis, "cell"))
    st.altair_chart(chart, key=key, on_select=on_click, alt=f"{_VIEWS[view]} by true class and vote")
    return guide


def _across(diagnosis: Diagnosis, charts: int) -> int:
    """How many heatmaps stand side by side. A lone one keeps to half of the page, unless it is large."""
    size = len(diagnosis.confusions.columns)
    if size > MANY_CLASSES:
        return 1
    room = 4 if size <= 3 else 3 if size <= FEW_CLASSES else 2
    return max(2, min(charts, room))


def show_groups(diagnosis: Diagnosis, view: View) -> None:
    groups = diagnosis.once(members)
    if not groups:
        return
    st.subheader("By group", anchor=False)
    across = _across(diagnosis, len(groups))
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
        f"those items (90% interval {low:{form}} to {high:{form}}). These are the likeliest cases."
    )
    show_items(diagnosis.truth.answers, rows, f"cell {cell}")


def _key(diagnosis: Diagnosis, name: str) -> str:
    """A choice holds for as long as the sources and the columns are the same."""
    return f"costs {name} {hash((frozenset(diagnosis.ranking.worst_first), diagnosis.confusions.columns))}"
