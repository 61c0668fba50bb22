"""Codes: positions among the names of items, sources or classes."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from eotdash.arrays import Codes, Mask
from eotdash.errors import InputError

UNKNOWN = -1
"""The code of no item, source or class."""


def encode(values: Sequence[str] | pd.Series, names: Sequence[str], kind: str) -> Codes:
    """The position of each value among the names. `kind` words the error for one that is not there."""
    wanted = pd.Index(values, dtype="str")
    codes = pd.Index(names, dtype="str").get_indexer(wanted).astype(np.int32)
    if (codes < 0).any():
        raise InputError(f"There is no {kind} called {wanted[codes.argmin()]!r}.")
    return codes


def renumbered(kept: Mask) -> Codes:
    """The new code of each name once only the `kept` ones are left, and UNKNOWN for the others."""
    return np.where(kept, np.cumsum(kept) - 1, UNKNOWN).astype(np.int32)
