"""A page's tabs, of which only the open one is worked out."""

from collections.abc import Callable, Mapping

import streamlit as st


def show_tabs(tabs: Mapping[str, Callable[[], None]], key: str) -> None:
    """The first opens, unless the address asks for another by `?tab=`."""
    asked = st.query_params.pop("tab", None)
    if asked in tabs:
        st.session_state[key] = asked
    for tab, show in zip(st.tabs(list(tabs), on_change="rerun", key=key), tabs.values(), strict=True):
        if tab.open:
            with tab:
                show()
