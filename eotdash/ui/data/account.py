"""The account of a reading: which column was taken as what, each value, and the first items."""

import pandas as pd
import streamlit as st

from eotdash.readers.layout import Layout
from eotdash.readers.names import FILE, KEY, is_unnamed, made_distinct
from eotdash.readers.read import Reading
from eotdash.tally.coverage import first_items
from eotdash.ui.widgets.text import code, code_list
from eotdash.votes import UNKNOWN, Votes
from eotdash.wording import count


def show_layouts(reading: Reading) -> None:
    """Files that were read alike are described once."""
    files: dict[str, list[str]] = {}
    for title, layout in reading.layouts:
        files.setdefault(_describe(layout), []).append(title)
    for description, titles in list(files.items())[:5]:
        st.markdown(f"Took {code_list(titles, 3)} as {description}")
    if len(files) > 5:
        st.caption(f"And {count(len(files) - 5, 'other layout')}.")


def _describe(layout: Layout) -> str:
    def named(column: str | None, otherwise: str = "") -> str:
        own = {FILE: "the file or sheet's name", KEY: "each record's key"}
        return (
            otherwise
            if not column
            else "the first column"
            if is_unnamed(column)
            else own.get(column, code(column))
        )

    roles = {
        "Item": "each column" if layout.shape == "transposed" else named(layout.item, "the row number"),
        "Sources": code_list([layout.called.get(column, column) for column in layout.sources], 6),
        "Source": "" if layout.sources else named(layout.source or FILE),
        "Vote": named(layout.label),
        "Question": named(layout.question),
        "Gold": named(layout.gold),
        "Time": named(layout.time),
        "Batch": named(layout.batch),
    }
    lines = [f"- **{role}:** {taken}" for role, taken in roles.items() if taken]
    return "\n".join([f"{layout.format}.", *lines])


def show_values(reading: Reading) -> None:
    values = reading.values.assign(**{"class": reading.values["class"].replace("", "(no vote)")})
    st.dataframe(
        values,
        hide_index=True,
        height=min(35 * len(values) + 38, 250),
        column_config={
            "value": "Value in the file",
            "count": st.column_config.NumberColumn("Count", format="localized"),
            "class": "Taken as",
        },
        alt="Each value among the answers, its count, and the class it was taken as",
    )


def show_first_items(votes: Votes) -> None:
    corner = first_items(votes)
    about = votes.items.columns.head(len(corner)).map(lambda text: text[:200]).set_axis(corner.index)
    for name, known in (("gold", votes.known.gold.labels), ("anchor", votes.known.anchors.labels)):
        if (known != UNKNOWN).any():
            about[name] = ["" if c == UNKNOWN else votes.classes[c] for c in known[: len(corner)]]
    text = [column for column in about if column == "text"]
    table = pd.concat([about[text], corner, about.drop(columns=text)], axis=1)
    table.columns = made_distinct(["item", *table.columns])[1:]
    st.caption("The first items, as read")
    st.dataframe(table.rename_axis("item"), alt="The first items and their votes")
