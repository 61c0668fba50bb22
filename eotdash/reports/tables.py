"""Tables as files: CSV that a spreadsheet opens without running anything, and Parquet for programs."""

import re
from functools import partial

import pandas as pd

# Text that already looks escaped is escaped again, so that reading can take one apostrophe off.
_OPENS_A_FORMULA = re.compile(r"[\t\r]|(\s*|'+)[=+\-@＝＋－＠]")
# Class names such as -1, +1, -0.5 or ++ compute nothing, and training scripts need them unchanged.
_HARMLESS = re.compile(r"[+-]([0-9]+[.,]?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?%?|[+-]+")


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """UTF-8 without the index. Text that would be a formula gets an apostrophe in front."""
    safe = frame.copy()
    for position, (_, column) in enumerate(frame.items()):
        if not pd.api.types.is_numeric_dtype(column):
            safe.isetitem(position, _without_formulas(column))
    header = [f"'{name}" if _is_formula(name) else name for name in frame.columns]
    write = partial(safe.to_csv, index=False, header=header, float_format="%.7g")
    text = write(lineterminator="\n")
    if "\r" in text:
        # Python 3.11 quotes a carriage return only if lines end in one. Bare, it would start a new row.
        text = write(lineterminator="\r\n")
    return text.encode()


def parquet_bytes(frame: pd.DataFrame) -> bytes:
    """Parquet, which keeps every name exactly as it is."""
    return bytes(frame.to_parquet(index=False))


def _without_formulas(column: pd.Series) -> pd.Series:
    escaped = {text: f"'{text}" for text in column.unique() if _is_formula(text)}
    if not escaped:
        return column
    texts = column.astype(object)
    return texts.map(escaped).where(texts.isin(escaped), texts)


def _is_formula(cell: object) -> bool:
    return isinstance(cell, str) and bool(_OPENS_A_FORMULA.match(cell)) and not _HARMLESS.fullmatch(cell)
