"""Label a file of new votes from the shown fit, with no refit and no change to the project."""

import streamlit as st

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.labels.new_labels import label_new_votes
from eotdash.errors import InputError
from eotdash.readers.options import AmbiguousError, ReadOptions
from eotdash.readers.read import Reading
from eotdash.ui.data import corrections
from eotdash.ui.data.upload import Upload
from eotdash.ui.widgets.downloads import csv_button
from eotdash.ui.widgets.text import markdown
from eotdash.wording import count

ROWS_SHOWN = 1000


def show_new_votes(fit: Diagnosis) -> None:
    st.markdown("Votes from the same sources on new items get labels at once. The project stays as it is.")
    files = st.file_uploader("Files of new votes", accept_multiple_files=True)
    if not files:
        st.session_state.pop("new_votes", None)
        return
    key = [file.file_id for file in files], fit.posterior.classes
    if st.session_state.get("new_votes", (None,))[0] != key:
        named = [(file.name, file.getvalue()) for file in files]
        st.session_state["new_votes"] = key, Upload(named, {}, ReadOptions(classes=fit.posterior.classes))
    upload = st.session_state["new_votes"][1]

    reading = None
    with st.container():
        try:
            outcome = upload.read()
            if isinstance(outcome, InputError):
                raise outcome
            reading = outcome[0]
            corrections.question(upload, reading)
            _show_labels(fit, reading)
        except AmbiguousError as question:
            corrections.ask(upload, question)
        except InputError as problem:
            st.error(markdown(problem.message), icon=":material/error:")
    corrections.show_corrections(upload, reading)


def _show_labels(fit: Diagnosis, reading: Reading) -> None:
    prediction = label_new_votes(fit, reading.votes)
    labels = prediction.labels
    decided = int((labels["status"] == "decided").sum())
    st.markdown(f"**The votes decide {decided:,} of {count(len(labels), 'item')}.**")
    for warning in (*prediction.cautions, *reading.doubts):
        st.warning(markdown(warning), icon=":material/warning:")
    if notes := [note for note in reading.notes if note not in reading.doubts]:
        st.caption(" ".join(map(markdown, notes)))
    csv_button("Download the labels", lambda: labels, "new_labels.csv", primary=True)
    shares = {name: st.column_config.NumberColumn(format="%.3f") for name in labels if name.startswith("p_")}
    st.dataframe(labels.head(ROWS_SHOWN), hide_index=True, placeholder="–", column_config=shares)
    if len(labels) > ROWS_SHOWN:
        st.caption(f"The first {ROWS_SHOWN:,} items. The download has them all.")
