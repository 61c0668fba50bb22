"""What a first visit shows: what eotdash is for, and examples to try it on."""

import streamlit as st

from eotdash.examples.catalog import EXAMPLES
from eotdash.ui.shell import session


def show_welcome() -> None:
    st.subheader("Find out which of your labelers to trust", anchor=False)
    st.markdown(
        "Bring the labels that several **sources** gave the same items: annotators, crowd workers, "
        "rules or LLMs. eotdash ranks the sources, shows what each one confuses, and works out the "
        "likeliest label of every item. You don't need the true answers."
    )


def show_examples() -> None:
    st.subheader("Try an example", anchor=False)
    for example in EXAMPLES:
        about, load = st.columns([5, 1], vertical_alignment="center")
        about.markdown(f"**{example.title}.** {example.description}")
        if load.button("Load and fit", key=f"example {example.title}", icon=":material/play_arrow:"):
            session.open_votes(example.load(), example.title)
            session.start_fit()
            session.go_to("health")
