"""Whom this tab is meeting. While it lasts, the tab shows no page but Feedback."""

import streamlit as st


def current() -> str | None:
    """Kept in the address too, so that a reload or a restart comes back to the same meeting."""
    source: str | None = st.session_state.setdefault("meeting", st.query_params.get("source"))
    if source is None:
        st.query_params.pop("source", None)
    elif st.query_params.get("source") != source:
        st.query_params["source"] = source
    return source


def start(source: str) -> None:
    st.session_state["meeting"] = source


def end() -> None:
    st.session_state["meeting"] = None
