"""Parts of tables: a long list of items, of which the browser gets one page, and columns of names."""

import math
from collections.abc import Iterable
from typing import Any

import streamlit as st

from eotdash.analysis.items import Rows, item_rows
from eotdash.analysis.labels import Answers

PAGE = 15
_CLASSES_SHOWN = 10
_LETTER_WIDTH = 7


def name_column(title: str, names: Iterable[str], most: int, pinned: bool = False) -> Any:
    """At most `most` pixels wide, since long names would push the figures out of sight."""
    long = max(map(len, names), default=0) * _LETTER_WIDTH > most
    return st.column_config.TextColumn(title, pinned=pinned, width=most if long else None)


def source_column(names: Iterable[str]) -> Any:
    return name_column("Source", names, 280, pinned=True)


def show_items(answers: Answers, rows: Rows, key: str, *, soft: bool = False) -> None:
    """`key` names the list, so that another list opens at its first page. `soft` adds every probability."""
    if not len(rows):
        st.caption("No items.")
        return
    table, pages = st.container(), math.ceil(len(rows) / PAGE)
    start = 0
    if pages > 1:
        with st.container(horizontal=True, vertical_alignment="center"):
            start = PAGE * (st.pagination(pages, key=f"page {key} of {pages}") - 1)
            st.caption(f"Items {start + 1:,} to {min(start + PAGE, len(rows)):,} of {len(rows):,}")
    page = rows[start : start + PAGE]
    shown, column = item_rows(answers, page), st.column_config
    shown["probability"] *= 100
    config: dict[str, Any] = {
        "item": column.TextColumn("Item", pinned=True),
        "text": column.TextColumn("Text", width=300),
        "label": "Label",
        "probability": column.ProgressColumn("Probability", format="%.0f%%", max_value=100, width=120),
        "majority": "Majority vote",
        "votes": "Votes",
        "gold": "Gold",
        "link": column.LinkColumn("Task", display_text="Open"),
    }
    if soft and len(answers.votes.classes) <= _CLASSES_SHOWN:
        for code, name in enumerate(answers.votes.classes):
            shown[f"p_{name}"] = answers.soft[page, code]
            config[f"p_{name}"] = column.NumberColumn(format="%.3f")
    table.dataframe(
        shown,
        height="content",
        hide_index=True,
        column_config=config,
        placeholder="",
        alt="Items and their labels",
    )
