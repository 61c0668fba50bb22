"""The dashboard as a script, for AppTest, which can't run an `st.App`."""

import streamlit as st

from eotdash.ui.shell.navigation import run_page
from eotdash.ui.shell.page_files import menu

if first_page := st.session_state.pop("first_page", None):
    st.navigation(menu())
    st.switch_page(first_page, query_params=st.query_params.to_dict())
run_page()
