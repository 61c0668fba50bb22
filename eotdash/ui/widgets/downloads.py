"""Download buttons that build their file only when clicked."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from eotdash.reports.tables import csv_bytes, parquet_bytes


def csv_button(
    label: str,
    table: Callable[[], pd.DataFrame],
    file_name: str,
    *,
    help: str | None = None,
    primary: bool = False,
    disabled: bool = False,
) -> None:
    """`table` runs on another thread, where Streamlit's commands and session state are out of reach."""
    st.download_button(
        label,
        lambda: csv_bytes(table()),
        file_name,
        "text/csv",
        help=help,
        on_click="ignore",
        type="primary" if primary else "secondary",
        icon=":material/download:",
        disabled=disabled,
    )


def parquet_button(label: str, table: Callable[[], pd.DataFrame], file_name: str) -> None:
    st.download_button(
        label, lambda: parquet_bytes(table()), file_name, on_click="ignore", icon=":material/download:"
    )
