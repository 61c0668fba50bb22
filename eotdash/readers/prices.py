"""What a vote by each source costs in money."""

import re
from collections import defaultdict
from collections.abc import Mapping
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers import names
from eotdash.readers.cells import as_number
from eotdash.readers.column import Column
from eotdash.readers.open.files import about, load, open_side_file
from eotdash.readers.roster import matched, source_column
from eotdash.readers.table import Table
from eotdash.votes import Roster

_CURRENCY = re.compile(r"(US)?\$|[€£¥₹]|USD|EUR|GBP|CHF|\s", re.IGNORECASE)


def as_price(text: str) -> float:
    """The number in "$0.02" or "0,02 €", or NaN."""
    return 0.0 if text.casefold() == "free" else as_number(_CURRENCY.sub("", text))


def read_prices(given: object, roster: Roster) -> dict[str, float]:
    """The price of a vote by each of the roster's sources. One that is not listed keeps the price it has.

    `given` is a mapping by source, or a path, Table or DataFrame with the columns `source` and `price`.
    """
    table = _as_table(given)
    with about(table.title):
        listed = defaultdict[str, set[str]](set)
        pairs = _pairs(table)
        name_of = matched((source for source, _ in pairs), roster.names, roster.former)
        for source, text in pairs:
            if text and source in name_of:
                listed[name_of[source]].add(text)
        prices = {each.name: each.price for each in roster.members if each.price is not None}
        prices |= {source: _checked(source, sorted(texts)) for source, texts in listed.items()}
        if missing := [name for name in roster.names if name not in prices]:
            said = "There is no price for {sources}. Give each source a price per vote, or 0 if it is free."
            raise InputError(Message(said, sources=missing))
    return {name: prices[name] for name in roster.names}


def mean_prices(sources: Column, prices: Column) -> tuple[dict[str, float], list[Message]]:
    """Each source's mean over its votes. One with a negative or unreadable price gets none."""
    price = prices.look_up(as_price, float)
    is_bad = prices.look_up(lambda text: text.casefold() not in names.NO_VALUE, bool) & ~(price >= 0)
    faulty = list(dict.fromkeys(sources.at(is_bad)))
    means = pd.Series(price).groupby(sources.codes).mean().dropna()
    found = {sources.texts[code]: mean for code, mean in means.items() if sources.texts[code] not in faulty}
    said = "Left out the price of {sources}: {text} is negative or no number."
    return found, [Message(said, sources=faulty, text=prices.at(is_bad)[0])] if faulty else []


def _as_table(given: object) -> Table:
    if isinstance(given, str | PathLike):
        given = open_side_file(load(Path(given)))
    if isinstance(given, Mapping | pd.Series):
        given = pd.DataFrame(list(given.items()), columns=["source", "price"], dtype=object)
    if not isinstance(given, Table | pd.DataFrame):
        raise InputError("The prices must be a table with `source` and `price`, or a mapping by source.")
    return given if isinstance(given, Table) else Table.from_frame(given)


def _pairs(table: Table) -> list[tuple[str, str]]:
    header = list(table.cells)
    price = next((name for name in header if names.mentions(name, ("price", "cost"))), None)
    if len(header) < 2 or (price is None and len(header) > 2):
        raise InputError(Message("The prices need the columns source and price, not {all}.", all=header))
    pairs = list(zip(source_column(table), table.cells[price or header[1]], strict=True))
    # With no header, the first row has been taken for one.
    return pairs if price else [(header[0], header[1]), *pairs]


def _checked(source: str, texts: list[str]) -> float:
    prices = [as_price(text) for text in texts]
    if np.isnan(prices).any():
        said = "The price of {source} can't be read: {texts}. Write a number, such as 0.02."
    elif min(prices) < 0:
        said = "The price of {source} is negative: {texts}."
    elif len(set(prices)) > 1:
        said = "{source} is listed with different prices: {texts}."
    else:
        return prices[0]
    raise InputError(Message(said, source=source, texts=texts))
