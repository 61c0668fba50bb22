"""The dashboard. Start it with `eotdash` or `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from eotdash.ui.shell.navigation import run_page, show_error
from eotdash.ui.shell.offline import stop_address_lookups
from eotdash.ui.shell.visitors import VisitorCookie


def main() -> None:
    run_page()


stop_address_lookups()

# As a plain script, this file would be skipped when a page's address is the first that a server sees.
app = st.App(main, middleware=[Middleware(VisitorCookie)], on_script_error=show_error)
