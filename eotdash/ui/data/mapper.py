"""The user's own first rows, with each column's role above it, beside the votes that result."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from eotdash.errors import InputError
from eotdash.readers.account import outcome_of
from eotdash.readers.apply.answers import apply
from eotdash.readers.column import Cells
from eotdash.readers.names import FILE
from eotdash.readers.read import Reading
from eotdash.readers.recipe import Layout, Role
from eotdash.readers.table import Table
from eotdash.ui.data import reshaping
from eotdash.ui.data.roles import COLOURS, ROLES
from eotdash.ui.data.upload import Upload
from eotdash.ui.widgets.text import code

ROWS = 5
LETTERS = 15
IN_SIGHT = 5
COLUMNS_AT_ONCE = 30
_UNPACK = {"rows": "Unpack into rows", "columns": "Unpack into columns"}
_STYLE = """
[class*="st-key-role-"] {border-top: 4px solid #8886; border-radius: 4px; padding: 4px;}
[class*="st-key-role-"] [data-testid="stText"] * {
    display: block; white-space: pre; overflow: hidden; text-overflow: ellipsis; font-size: 0.85rem;
}
[class*="st-key-role-"] > :nth-child(2) * {font-weight: 600;}
[class*="st-key-role-ignored"] [data-testid="stText"] {opacity: 0.6;}
""" + "".join(
    f'[class*="st-key-role-{role}"] {{border-color: {colour}; background: {colour}26;}}'
    for role, colour in COLOURS.items()
)


def show_mapper(upload: Upload, reading: Reading | None) -> None:
    if not upload.drafts:
        return
    st.html(f"<style>{_STYLE}</style>")
    tools = st.container(horizontal=True, vertical_alignment="bottom")
    with tools:
        _choose_table(upload)
    layout, table = upload.mapped()
    with tools:
        shown = _columns_shown(upload, layout, table.cells)
        reshaping.show_controls(upload, layout, table)
    columns, votes = st.columns([7, 3])
    with columns, st.container(horizontal=True, wrap=False, gap="xxsmall"):
        for number, name in enumerate(shown):
            _show_column(upload, layout, table.cells, name, number)
    if len(shown) > IN_SIGHT + 1:
        columns.caption(f"Scroll sideways for all {len(shown)} columns.")
    with votes:
        _show_votes(reading, layout, table)


def _choose_table(upload: Upload) -> None:
    if len(upload.drafts) > 1:
        titles = [
            draft.stack.title + ("" if draft.layout.votes else " (no votes)") for draft in upload.drafts
        ]
        wiring = upload.wired("table", lambda number: setattr(upload, "table", number))
        st.selectbox("Table", range(len(titles)), upload.table, titles.__getitem__, width=240, **wiring)


def _columns_shown(upload: Upload, layout: Layout, cells: Cells) -> list[str]:
    """A long table is shown a page at a time. The file's name comes first, where there are several."""
    shown = [name for name in cells if name != FILE]
    shown.insert(0 if cells[FILE].distinct > 1 else len(shown), FILE)
    if layout.tool or layout.unpack:  # The votes would be out of sight behind an export's bookkeeping.
        rank = {role: place for place, role in enumerate(COLOURS)}
        by_role = sorted(shown, key=lambda name: rank.get(layout.columns.get(name, Role.IGNORED), len(rank)))
        shown = upload.orders.setdefault((layout.tool, *shown), by_role)
    starts = range(0, len(shown), COLUMNS_AT_ONCE)
    if len(starts) == 1:
        return shown
    start = st.selectbox(
        f"Of {len(shown):,} columns",
        starts,
        format_func=lambda first: f"{first + 1:,} to {min(first + COLUMNS_AT_ONCE, len(shown)):,}",
        key=f"columns {id(upload)} {len(shown)}",
        width=130,
    )
    return shown[start : start + COLUMNS_AT_ONCE]


def _show_column(upload: Upload, layout: Layout, cells: Cells, name: str, number: int) -> None:
    role, column = layout.columns.get(name, Role.IGNORED), cells[name]
    may_unpack = any(mark in text for text in column.some[:ROWS] for mark in ("[", "{", "|", ";", ",", "=>"))
    choices: dict[Any, str] = {**ROLES, **(_UNPACK if may_unpack else {})}
    values = column.some[:ROWS] if name == FILE else column.at(slice(ROWS))
    with st.container(width=124, gap="xxsmall", key=f"role-{role}-{number}"):
        st.selectbox(
            f"Role of {code(name)}",
            list(choices),
            list(choices).index(role),
            choices.__getitem__,
            label_visibility="collapsed",
            **upload.wired(f"column {number}", _changing(upload, layout, name)),
        )
        st.text(_title(name), help=code(name) if len(name) > LETTERS else None, width="stretch")
        st.text("\n".join(" ".join(value[:40].split()) or "·" for value in values), width="stretch")


def _title(name: str) -> str:
    """A long path is known by its end."""
    if name.startswith("Unnamed: "):
        return "(no header)"
    return f"…{name[3 - LETTERS :]}" if len(name) > LETTERS and "." in name[:-1] else name


def _changing(upload: Upload, layout: Layout, name: str) -> Callable[[Any], None]:
    def change(choice: Any) -> None:
        if choice in _UNPACK:
            upload.remap(replace(layout, unpack={**layout.unpack, name: choice}))
        else:
            upload.remap(reshaping.with_role(layout, choice, name))

    return change


def _show_votes(reading: Reading | None, layout: Layout, table: Table) -> None:
    """Where reading stopped short, the answers as this layout has them."""
    if reading and (layout.votes or layout.listed):
        first = reading.votes.select(slice(200)).to_frame()  # type: ignore[arg-type]
    else:
        try:
            first = pd.DataFrame(outcome_of(apply(layout, table))[1], columns=["item", "source", "label"])
        except InputError:
            st.caption("The votes will show here, once a column has the role **Vote**.")
            return
    st.dataframe(
        first.rename(columns={"label": "vote"}).rename(columns=str.capitalize),
        hide_index=True,
        height=200,
        row_height=28,
        alt="The first votes that result",
    )
