"""Parts of tables: a long list of items, of which the browser gets one page, and columns of names."""

import math

import pandas as pd
import streamlit as st
from streamlit.elements.lib.column_types import ColumnConfig

from eotdash.analysis.labels.answers import Answers
from eotdash.analysis.labels.items import item_rows
from eotdash.arrays import Rows
from eotdash.wording import shortened

PAGE = 15
_CLASSES_SHOWN = 10


def short_names(names: pd.Series, letters: int = 40) -> pd.Series:
    """Long names would push the figures out of sight, and a narrow column cuts off where they differ."""
    return names.map(shortened(names.dropna(), letters))


def source_column() -> ColumnConfig:
    return st.column_config.TextColumn("Source", pinned=True)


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
    shown["item"] = short_names(shown["item"])
    config: dict[str, ColumnConfig | str] = {
        "item": column.TextColumn("Item", pinned=True),
        "text": column.TextColumn("Text", width=300),
        "label": "Label",
        "probability": column.ProgressColumn("Probability", format="%.0f%%", max_value=100, width=120),
        "score": column.NumberColumn("Score", format="%.2f", help="The expected grade."),
        "majority": "Median vote" if answers.votes.question.ordered else "Majority vote",
        "votes": "Votes",
        "known": "Known label",
        "guess": column.TextColumn("Guess", help="From the text alone."),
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
