"""Pages are found by file name: pages/NN_Title.py, where the first digit picks the group."""

from pathlib import Path

import streamlit as st

from eotdash.workspace.home import dashboard_folder

GROUPS = {"1": "Diagnose", "2": "Coach", "3": "Learn"}
DEFAULT_PAGE = "data"
ICONS = {
    "data": "upload_file",
    "agreement": "handshake",
    "fit": "tune",
    "health": "monitor_heart",
    "costs": "grid_on",
    "check": "fact_check",
    "pruning": "content_cut",
    "labels": "label",
    "projects": "folder_open",
    "feedback": "forum",
    "team": "groups",
    "rounds": "trending_up",
    "density": "blur_on",
    "transport": "swap_horiz",
    "simulation": "science",
    "relaxed_supervision": "functions",
}


def page_files() -> dict[str, Path]:
    """By the name in their address, in the menu's order."""
    paths = sorted(dashboard_folder().glob("pages/[1-3][0-9]_*.py"))
    return {path.stem[3:].lower(): path for path in paths}


def menu() -> dict[str, list[st.Page]]:
    groups: dict[str, list[st.Page]] = {}
    for name, path in page_files().items():
        page = st.Page(
            path,
            title=path.stem[3:].replace("_", " ").capitalize(),
            icon=f":material/{ICONS.get(name, 'article')}:",
            url_path="home" if name == DEFAULT_PAGE else name,
            default=name == DEFAULT_PAGE,
        )
        groups.setdefault(GROUPS[path.name[0]], []).append(page)
    # The default page lives at /, and Streamlit would answer its own name with "Page not found".
    groups[GROUPS["1"]].append(st.Page(_to_default_page, url_path=DEFAULT_PAGE, visibility="hidden"))
    return groups


def _to_default_page() -> None:
    st.switch_page(page_files()[DEFAULT_PAGE])
