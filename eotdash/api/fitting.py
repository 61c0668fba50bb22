"""`eotdash.fit`. JAX is loaded when a fit runs, and not before."""

from collections.abc import Hashable, Mapping, Sequence
from numbers import Integral
from typing import Any, Literal

import numpy as np
import pandas as pd

from eotdash.api.result import ByItem, Result, Table
from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.progress import Progress, unwatched
from eotdash.readers.options import ReadOptions
from eotdash.readers.read import Reading, read_table
from eotdash.settings import Method, Preset, Settings
from eotdash.workspace.fitting import fit_votes


def fit(
    data: Table | Reading,
    *,
    items: ByItem | None = None,
    gold: ByItem | None = None,
    anchor: ByItem | None = None,
    preset: Preset = "default",
    method: Method = "quick",
    seed: int = 0,
    temperature: float | Literal["auto"] = "auto",
    psi: float = 0.0,
    lam: float | Literal["auto"] = "auto",
    class_balance: Sequence[float] | Mapping[Any, float] | None = None,
    exclude: Sequence[Hashable] | str = (),
    progress: Progress | None = None,
    **reading: Any,
) -> Result:
    """Work out each item's label and each source's quality from their votes.

    Args:
        data: A long DataFrame (a row per vote), a wide one (a column per source), a labelling tool's records,
            or a Snorkel matrix, where −1 is no vote.
        items: All the items, those with no vote too, with their text and other columns.
        gold: Known labels that the figures about sources go by, and that score the labels without changing
            them. A DataFrame (`item`, `label`), a mapping by item, or a sequence in the items' order.
        anchor: Known labels that also teach the labels, such as a filled sheet from `Result.check`.
            Here and for `gold`, a list of DataFrames adds up.
        preset: "paper" has the paper's priors and abstain column, and ranks by Eq. 3.
        method: "quick" approximates the posterior, and "nuts" samples it.
        seed: The same seed repeats a result.
        temperature, psi, lam: T, ψ and λ of Eq. 1 and 2.
        class_balance: Each class's share, in order or by name. Learned unless given.
        exclude: Sources to fit without.
        progress: Called with the share done and the step's name.
        **reading: Corrections of how the table is read: the fields of `ReadOptions`, such as `classes`,
            `confidence_column`, or `recipe`: the path of a saved recipe, or its JSON as a mapping.

    Returns:
        The labels, sources and costs.

    Raises:
        InputError: The input can't be used. The message names the cause.

    Example:
        >>> result = eotdash.fit(pd.read_csv("votes.csv"))
        >>> result.sources.sort_values("rank")
    """
    options = ReadOptions(**reading)
    found = data if isinstance(data, Reading) else read_table(data, options, items, gold, anchor)
    settings = Settings(
        preset=preset,
        method=method,
        seed=int(seed) if isinstance(seed, Integral) else seed,
        temperature=None if temperature in ("auto", None) else _number("temperature", temperature),
        psi=_number("psi", psi),
        lam=None if lam in ("auto", None) else _number("lam", lam),
        class_balance=_shares(class_balance, found),
        exclude=names_of(exclude),
        text=options.text,
    )
    return Result(fit_votes(found.votes, settings, progress or unwatched), tuple(map(str, found.notes)))


def names_of(sources: Sequence[Hashable] | str) -> tuple[str, ...]:
    """From one name or several."""
    return tuple(map(str, [sources] if np.isscalar(sources) else sources))


def _number(name: str, value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be a number, not {value!r}.") from None


def _shares(
    balance: Sequence[float] | Mapping[Any, float] | None, found: Reading
) -> tuple[float, ...] | None:
    # A Series, as from value_counts, goes by its index like a mapping, and never by its order.
    if not isinstance(balance, Mapping | pd.Series):
        return found.by_class(None if balance is None else tuple(balance))
    classes = found.votes.classes
    by_name = {str(name): share for name, share in balance.items()}
    if set(by_name) != set(classes):
        raise InputError(
            Message("The class balance must name exactly these classes: {all:200}.", all=classes)
        )
    return tuple(by_name[name] for name in classes)
