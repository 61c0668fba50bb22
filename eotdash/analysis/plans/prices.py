"""The price of a vote by each source that a plan may ask."""

import numpy as np

from eotdash.arrays import Floats
from eotdash.readers.prices import read_prices
from eotdash.votes import Roster

Prices = tuple[float, ...]
"""For the sources outside any reference, in the roster's order."""


def prices_of(roster: Roster, given: object = None) -> Prices:
    """Those `given`, as `read_prices` takes them, and else the roster's. With none at all, each is 1.

    Raises:
        InputError: Only some of the sources have a price, or one can't be used.
    """
    hired = roster.only(~roster.in_reference)
    if given is None and not unpriced(roster):
        return tuple(1.0 if source.price is None else source.price for source in hired.members)
    return tuple(read_prices({} if given is None else given, hired).values())


def has_prices(roster: Roster) -> bool:
    """Whether the user has given a price to any source outside the reference."""
    return any(source.price is not None for source in roster.only(~roster.in_reference).members)


def unpriced(roster: Roster) -> list[str]:
    """The sources outside the reference that lack a price, though others have one."""
    if not has_prices(roster):
        return []
    return [source.name for source in roster.only(~roster.in_reference).members if source.price is None]


def relative(prices: Prices) -> Floats:
    """(L,) As shares of the highest, rounded so that the currency can't change a comparison."""
    return (np.array(prices) / (max(prices) or 1)).round(12)
