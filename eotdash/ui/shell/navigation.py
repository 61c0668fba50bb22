"""What surrounds every page: the menu, the open project's name, and errors in plain words."""

import streamlit as st

from eotdash.errors import InputError
from eotdash.ui.shell import meeting, questions, session
from eotdash.ui.shell.page_files import menu
from eotdash.ui.shell.visitors import shelf
from eotdash.ui.widgets.text import markdown

# Streamlit's margins would push a laptop's first chart off the screen, and squeeze a projector's.
# A table's own CSV button would write a name such as =A1 as a formula. The setting that hides it would
# also turn off copying.
_MARGINS = """<style>
[data-testid="stElementToolbarButton"]:has([aria-label^="Download as CSV"]) { display: none; }
[data-testid="stMainBlockContainer"] { padding: 3.75rem min(3.5vw, 4rem) 4rem; }
</style>"""
# With its menu hidden, Streamlit keeps the empty sidebar.
_NO_SIDEBAR = """<style>[data-testid="stSidebar"] { display: none; }</style>"""
_WORDMARK = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 130 32" width="130" height="32">'
    '<text y="24" font-family="sans-serif" font-size="26" font-weight="700" fill="#2b83c6">'
    "eotdash</text></svg>"
)
_REFUSAL = "refusal"


def run_page() -> None:
    # Before the menu: with no icon set, the browser would fetch the page's own from Google.
    st.set_page_config(page_icon="🩺", layout="wide", initial_sidebar_state=230)
    try:
        _draw()
    except InputError as error:
        if (opened := st.session_state.get("project_id")) and shelf().find(opened) is None:
            st.rerun()  # Another tab deleted it while this page was being drawn.
        st.error(markdown(error.message), icon=":material/error:")


def _draw() -> None:
    groups = menu()
    # An annotator is looking, and every other page names their colleagues.
    private = meeting.current() is not None
    page = st.navigation(groups, position="hidden" if private else "sidebar", expanded=True)
    if private and page.url_path != "coach":
        session.go_to("coach")
    st.set_page_config(page_title=f"{page.title} · eotdash")
    st.html(_MARGINS + _NO_SIDEBAR if private else _MARGINS)
    st.logo(_WORDMARK, size="large")
    session.begin_run()
    session.show_notice()
    project = session.current_project()
    # A Learn page's address is for sharing, and means the same without a project.
    if project is not None and page not in groups.get("Learn", []):
        if not private:  # A project may be named after a colleague's file.
            st.sidebar.text(f"Project: {project.name}")
        if st.query_params.get("project") != project.id:
            st.query_params["project"] = project.id
        questions.show_selector(project)
    if refusal := st.session_state.pop(_REFUSAL, None):
        st.toast(markdown(refusal.message), icon=":material/error:", duration="infinite")
    page.run()


def show_error(error: Exception) -> bool:
    """What Streamlit calls for an error that nothing caught. It logs the traceback itself.

    A control that refuses a change does so before the page is drawn, which would leave it blank. So the
    page is drawn again, with the refusal over it.
    """
    if isinstance(error, InputError):
        st.session_state[_REFUSAL] = error
        st.rerun()
    else:
        st.error(
            "eotdash hit a fault of its own. Your work is saved, and its terminal has the details.",
            icon=":material/error:",
        )
    return True
