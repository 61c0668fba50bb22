"""The account of a reading: what was guessed, each value, and the first items."""

import pandas as pd
import streamlit as st

from eotdash.readers.names import made_distinct
from eotdash.readers.read import Reading
from eotdash.tally.coverage import first_items
from eotdash.ui.data import corrections
from eotdash.ui.data.upload import Upload
from eotdash.ui.widgets.text import markdown
from eotdash.votes import UNKNOWN, Votes


def show_account(upload: Upload, reading: Reading) -> None:
    st.subheader("How it was read", anchor=False)
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown("\n".join(f"- {markdown(note)}" for note in reading.notes if note not in reading.doubts))
        st.download_button(
            "Download the recipe",
            upload.recipe(reading).to_bytes(),
            "recipe.json",
            "application/json",
            icon=":material/download:",
            help="Reads other files in the same way, here or with `--recipe`. A project keeps its own.",
            on_click="ignore",
        )
    with right:
        _show_values(reading)
        corrections.abstentions(upload, reading)


def _show_values(reading: Reading) -> None:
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
    if len(votes.known):
        known = votes.known.labels[: len(corner)]
        about["known label"] = ["" if code == UNKNOWN else votes.classes[code] for code in known]
    text = [column for column in about if column == "text"]
    table = pd.concat([about[text], corner, about.drop(columns=text)], axis=1)
    table.columns = made_distinct(["item", *table.columns])[1:]
    st.caption("The first items, as read")
    st.dataframe(table.rename_axis("item"), alt="The first items and their votes")
