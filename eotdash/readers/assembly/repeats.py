"""The one rule for repeats.

A record exported twice counts once. A tool's revised answer replaces the earlier. Other repeats are kept.
A frame here has a row per vote: integer `item`, `source`, `label` and `part` (the file), and `time`.
"""

import numpy as np
import pandas as pd

from eotdash.arrays import Mask
from eotdash.readers.options import Repeats

_PAIR = ["item", "source"]
_VOTE = [*_PAIR, "label", "time"]


def drop_repeats(votes: pd.DataFrame, rule: Repeats, settled: int = 0) -> tuple[pd.DataFrame, dict[str, int]]:
    """The votes that count, and how many were left out for each reason.

    Optional columns: `record`, an id or -1 where a row can't be told from a second vote, and `revises`.
    The first `settled` parts were checked against each other before.
    """
    if rule == "all":
        return votes, {}
    repeated = votes[votes.duplicated(_PAIR, keep=False)]
    if rule == "last":
        repeated = repeated.assign(time=repeated["time"].mask(_lacks_a_time(repeated, _PAIR)))
    twice = np.zeros(len(repeated), bool)
    if "record" in repeated:
        twice = (repeated.duplicated([*_VOTE, "record", "part"]) & (repeated["record"] >= 0)).to_numpy()
    once = repeated[~twice]
    if "revises" in once:
        once = once[~(_not_latest(once, [*_PAIR, "part"]) & once["revises"].to_numpy())]

    counts = votes.drop(repeated.index.difference(once.index))["part"].value_counts()
    again, outdated = _exported_again(once, counts, settled)
    kept = once[~again & ~outdated]
    if rule in ("latest", "last"):
        kept = kept[~_not_latest(kept, _PAIR)]
    exported_twice = int(twice.sum() + again.sum())
    left_out = {"exported twice": exported_twice, "revised later": len(repeated) - len(kept) - exported_twice}
    return votes.drop(repeated.index.difference(kept.index)), {why: n for why, n in left_out.items() if n}


def cannot_be_ordered(votes: pd.DataFrame, rule: Repeats) -> int:
    """How often a source's answer should replace another on its item, and no time says which."""
    if rule in ("all", "last"):
        return 0
    by = _PAIR if rule == "latest" else [*_PAIR, "part"]
    votes = votes[votes.duplicated(by, keep=False) & (votes["revises"] | (rule == "latest"))]
    rivals = votes[_lacks_a_time(votes, by) | (votes["time"] == votes.groupby(by)["time"].transform("max"))]
    if rule == "latest":  # With no times at all, whoever asks for the latest means the last.
        rivals = rivals[rivals["timed"] | rivals["revises"]]
    return int((rivals.groupby(by)["label"].nunique() > 1).sum())


def _lacks_a_time(votes: pd.DataFrame, by: list[str]) -> pd.Series:
    times = votes.groupby(by)["time"]
    return times.transform("count") < times.transform("size")


def _not_latest(votes: pd.DataFrame, by: list[str]) -> Mask:
    in_order = votes.sort_values(["time", "part"], kind="stable", na_position="first")
    return in_order.duplicated(by, keep="last").reindex(votes.index).to_numpy()


def _exported_again(votes: pd.DataFrame, part_sizes: pd.Series, settled: int) -> tuple[Mask, Mask]:
    """The votes that an earlier file had already, and those that a later export of the same work has changed.

    A vote with a time is known by it. Without, a second round on the same items looks like a second export,
    so votes are taken as the same only where one file holds all of another.
    """
    if votes["part"].nunique() < 2:
        return np.zeros(len(votes), bool), np.zeros(len(votes), bool)
    votes = votes.assign(nth=votes.groupby([*_VOTE, "part"], dropna=False).cumcount())
    same = votes.groupby([*_VOTE, "nth"], dropna=False)["part"]
    votes = votes.assign(first=same.transform("min"), last=same.transform("max"))
    seen = (votes["part"] > votes["first"]) & (votes["part"] >= settled)
    seen_in_part = seen.groupby(votes["part"]).sum().reindex(part_sizes.index, fill_value=0)
    shared = seen.groupby([votes["part"], votes["first"]]).transform("sum")
    holds_earlier = shared == votes["first"].map(part_sizes - seen_in_part)
    is_held = votes["part"].map(seen_in_part == part_sizes)
    again = seen & (votes["time"].notna() | holds_earlier | is_held)

    # A later export of the same work has a newer answer for this source and item, and no longer this one.
    exports = votes.loc[again & votes["time"].notna()].groupby("first")["part"].max()
    newest = votes.groupby([*_PAIR, "part"])["time"].max()
    export = votes["part"].map(exports).fillna(-1).astype(votes["part"].dtype)
    later = newest.reindex(pd.MultiIndex.from_arrays([votes["item"], votes["source"], export])).to_numpy()
    outdated = ~again & (votes["last"] < export) & (later > votes["time"].to_numpy())
    return again.to_numpy(), outdated.to_numpy()
