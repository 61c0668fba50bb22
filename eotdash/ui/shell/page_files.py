"""Pages are found by file name: pages/NN_Title.py, where the first digit picks the group."""

from functools import partial
from pathlib import Path
from typing import NoReturn

import streamlit as st

from eotdash.workspace.home import dashboard_folder

GROUPS = {"1": "Diagnose", "2": "Coach", "3": "Learn"}
DEFAULT_PAGE = "data"
ICONS = {
    "data": "upload_file",
    "agreement": "handshake",
    "fit": "tune",
    "health": "monitor_heart",
    "confusions": "grid_on",
    "check": "fact_check",
    "pruning": "content_cut",
    "labels": "label",
    "coach": "forum",
    "density": "blur_on",
    "transport": "swap_horiz",
    "simulation": "science",
    "relaxed_supervision": "functions",
}
MOVED = {
    "costs": ("confusions", {}),
    "projects": ("data", {}),
    "feedback": ("coach", {}),
    "team": ("coach", {"tab": "Team"}),
    "rounds": ("coach", {"tab": "Rounds"}),
}
"""Addresses that people may have saved, each with the page and the query that it now leads to."""


def page_files() -> dict[str, Path]:
    """Each page's file, by the name in its address, in the menu's order."""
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
    for name in (DEFAULT_PAGE, *MOVED):
        forward = st.Page(partial(_forward, name), title=name, url_path=name, visibility="hidden")
        groups[GROUPS["1"]].append(forward)
    return groups


def go_to(page: str, /, **query: str) -> NoReturn:
    """Leave for the page with this address, be it an old one."""
    page, more = MOVED.get(page, (page, {}))
    st.switch_page(page_files()[page], query_params=query | more)


def _forward(name: str) -> None:
    go_to(name, **st.query_params.to_dict())
