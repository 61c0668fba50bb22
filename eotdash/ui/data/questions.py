"""The questions of an upload: which to keep, and which of a project's they answer."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from eotdash.readers.forms import Form
from eotdash.readers.read import Reading
from eotdash.ui.data.upload import Upload
from eotdash.ui.widgets.text import code_list
from eotdash.votes import UNKNOWN
from eotdash.workspace.project import Project


def choose_questions(upload: Upload, reading: Reading) -> list[str]:
    """Those to keep. Draws nothing for a file of one."""
    readings = upload.readings
    if len(readings) == 1:
        return list(readings)
    ticks = " Where an answer ticks several options, each is a yes-or-no question." if reading.fields else ""
    st.markdown(f"The files answer **{len(readings):,} questions**, each with its own classes.{ticks}")
    table = pd.DataFrame(
        {
            "Keep": True,
            "Question": name,
            "Classes": ", ".join(each.votes.classes),
            "Votes": len(each.votes),
            "Sources": len(each.votes.sources),
            "Known labels": int((each.votes.known.labels != UNKNOWN).sum()),
        }
        for name, each in readings.items()
    )
    edited = st.data_editor(
        table,
        height=min(35 * len(table) + 38, 215),
        hide_index=True,
        disabled=list(table.columns[1:]),
        key=f"questions to keep {id(upload)} {hash(tuple(readings))}",
    )
    if doubted := [name for name, each in readings.items() if set(each.doubts) - set(reading.doubts)]:
        st.warning(f"Preview {code_list(doubted)} too: reading raised a doubt.", icon=":material/help:")
    return list(edited.loc[edited["Keep"], "Question"])


def joining(upload: Upload, reading: Reading, kept: list[str], project: Project) -> Form:
    """The new votes, by the project's question that they join. Empty until that is known."""
    form = project.all_votes()
    if len(form) == 1:
        if reading.question:
            st.info(f"The project has one question, so only {code_list([reading.question])} joins it.")
        return {"": reading.votes}
    dropped = upload.readings.keys() - kept
    found = {name: each for name, each in upload.read_for(form).items() if each.asked not in dropped}
    if len(found) == 1 and not found.keys() & form.keys():
        name = st.selectbox("Which question do they answer?", list(form), None)
        return {name: reading.votes} if name else {}
    if new := [name for name in found if name not in form]:
        st.info(f"New to the project, and added to its questions: {code_list(new)}.")
    if missing := [name for name in form if name not in found]:
        st.info(f"They have no votes on {code_list(missing)}.")
    return {
        name: each.votes.with_question(replace(each.votes.question, name=name))
        for name, each in found.items()
    }
