"""Whom this tab is meeting. While it lasts, the tab shows no page but the meeting."""

import streamlit as st

from eotdash.ui.shell.visitors import shelf


def current() -> str | None:
    """The person's name, or None. It is in the address too, so that a reload comes back to the meeting."""
    source: str | None = st.session_state.setdefault("meeting", st.query_params.get("source"))
    held_in = st.session_state.get("project_id") or st.query_params.get("project")
    if held_in and shelf().find(held_in) is None:  # Deleted in another tab.
        source = st.session_state["meeting"] = None
    if source is None:
        st.query_params.pop("source", None)
    elif st.query_params.get("source") != source:
        st.query_params["source"] = source
    return source


def start(source: str) -> None:
    st.session_state["meeting"] = source


def end() -> None:
    st.session_state["meeting"] = None
