"""Download buttons that build their file only when clicked, so that it is never stale."""

from collections.abc import Callable
from typing import Literal

import pandas as pd
import streamlit as st

from eotdash.reports.tables import csv_bytes


def file_button(
    label: str,
    content: Callable[[], bytes | str],
    name: str,
    *,
    help: str | None = None,
    primary: bool = False,
    key: str | None = None,
) -> None:
    """`content` runs on another thread, where Streamlit's commands and session state are out of reach."""
    kind: Literal["primary", "secondary"] = "primary" if primary else "secondary"
    st.download_button(
        label, content, name, key=key, help=help, on_click="ignore", type=kind, icon=":material/download:"
    )


def csv_button(
    label: str,
    table: Callable[[], pd.DataFrame],
    name: str,
    *,
    help: str | None = None,
    primary: bool = False,
    key: str | None = None,
) -> None:
    file_button(label, lambda: csv_bytes(table()), name, help=help, primary=primary, key=key)
