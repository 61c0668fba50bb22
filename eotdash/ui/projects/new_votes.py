"""Label a file of new votes from the shown fit, with no refit and no change to the project."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd
import streamlit as st

from eotdash.analysis.labels.new_answers import known_classes, label_new_answers
from eotdash.analysis.labels.new_labels import label_new_votes
from eotdash.analysis.questions import all_labels, label_sets, sets_as_text
from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers.forms import grades_of
from eotdash.readers.options import ReadOptions
from eotdash.readers.read import Reading
from eotdash.ui.data import corrections
from eotdash.ui.data.mapper import show_mapper
from eotdash.ui.data.preview import show_problem
from eotdash.ui.data.upload import Upload
from eotdash.ui.shell.session import ShownFit
from eotdash.ui.widgets.downloads import csv_button
from eotdash.ui.widgets.text import markdown
from eotdash.wording import count

ROWS_SHOWN = 1000


def show_new_votes(shown: ShownFit) -> None:
    fit, several = shown.diagnosis, bool(shown.project.question)
    st.markdown("Votes from the same sources on new items get labels at once. The project stays as it is.")
    files = st.file_uploader("Files of new votes", accept_multiple_files=True)
    if not files:
        st.session_state.pop("new_votes", None)
        return
    key = [file.file_id for file in files], None if several else fit.posterior.classes
    if st.session_state.get("new_votes", (None,))[0] != key:
        named = [(file.name, file.getvalue()) for file in files]
        options = ReadOptions(classes=key[1], grades=None if several else grades_of(fit.votes))
        st.session_state["new_votes"] = key, (new := Upload(named, {}, options))
        if recipe := shown.project.manifest().recipe:
            new.follow(recipe, shown.project.name)
    upload = st.session_state["new_votes"][1]

    reading = None
    problems, mapper, labels = st.container(), st.container(), st.container()
    with labels:
        try:
            outcome = upload.read()
            if isinstance(outcome, InputError):
                raise outcome
            reading = outcome
            if several:
                _show_answers(shown, upload)
            else:
                corrections.question(upload, reading)
                prediction = label_new_votes(fit, reading.votes)
                _show_labels(prediction.labels, prediction.cautions, [reading])
        except InputError as problem:
            with problems:
                show_problem(upload, problem)
    with problems:
        corrections.say_whose_recipe(upload)
    with mapper.expander("Which column is what", expanded=reading is None, icon=":material/view_week:"):
        show_mapper(upload, reading)
    corrections.show_corrections(upload, reading)


def _show_answers(shown: ShownFit, upload: Upload) -> None:
    """Votes that name no question are taken to answer the open one."""
    form = shown.project.all_votes()
    fits = {name: each.diagnosis(saved) for name, (each, saved) in shown.project.shown_fits().items()}
    readings = upload.read_for(form, known_classes(form))
    if len(readings) == 1 and not readings.keys() & form.keys():
        readings = {"": replace(readings.popitem()[1], asked=shown.project.question)}
    predictions, cautions = label_new_answers(fits, readings)
    labels = {name: each.labels for name, each in predictions.items()}
    _show_labels(all_labels(labels), cautions, list(readings.values()), "answer")
    if any(form[name].question.option for name in labels):
        csv_button(
            "Download the labels as sets", lambda: sets_as_text(label_sets(labels, form)), "new_sets.csv"
        )


def _show_labels(
    labels: pd.DataFrame, cautions: Sequence[Message], readings: Sequence[Reading], row: str = "item"
) -> None:
    doubts = dict.fromkeys(doubt for reading in readings for doubt in reading.doubts)
    decided = int((labels["status"] == "decided").sum())
    st.markdown(f"**The votes decide {decided:,} of {count(len(labels), row)}.**")
    for warning in (*cautions, *doubts):
        st.warning(markdown(warning), icon=":material/warning:")
    if notes := dict.fromkeys(n for reading in readings for n in reading.notes if n not in doubts):
        st.caption(" ".join(map(markdown, notes)))
    csv_button("Download the labels", lambda: labels, "new_labels.csv", primary=True)
    shares = {name: st.column_config.NumberColumn(format="%.3f") for name in labels if name.startswith("p_")}
    st.dataframe(labels.head(ROWS_SHOWN), hide_index=True, placeholder="–", column_config=shares)
    if len(labels) > ROWS_SHOWN:
        st.caption(f"The first {ROWS_SHOWN:,} {row}s. The download has them all.")
