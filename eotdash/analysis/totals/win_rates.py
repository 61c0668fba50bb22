"""Each system's corrected win rate, where the items compare two systems.

In each draw of the labels, a Bradley–Terry model rates the systems, which allows for whom each one met.
"""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.totals.totals import counts_by_draw, interval
from eotdash.arrays import Floats
from eotdash.calibration.slicing import Slicing
from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.posterior import INTERVAL
from eotdash.tally.majority import vote_counts
from eotdash.tally.matches import Matches, find_matches

MOST_SYSTEMS = 300
IMAGINED_TIES = 1.0
"""Each system is given so many ties with all the others together, or one that never lost would rate
infinite."""


def win_rates(diagnosis: Diagnosis, like_these: bool = False) -> pd.DataFrame:
    """A row per `system`, best first: its `win_rate` against all the others alike, where a tie is half a win.

    Then come `low` and `high`, the `raw` rate by majority vote on the items that it had, how many those
    `items` are, and its `rank` with `rank_low` and `rank_high`.
    """
    votes, matches = diagnosis.votes, _matches(diagnosis)
    items, systems = np.arange(len(votes.items)), len(matches.systems)
    member = sparse.csr_array(
        (np.repeat([1.0, -1.0], len(items)), (np.tile(items, 2), np.r_[matches.first, matches.second])),
        (len(items), systems),
    )
    truth = diagnosis.truth.calibrated.for_totals(Slicing(member, matches.outcome))
    pair, pairs = pd.factorize(matches.first * systems + matches.second, sort=True)
    counts = counts_by_draw(truth, pair, len(pairs))
    if like_these:
        counts = truth.random("totals").standard_gamma(counts + 1e-9)

    draws = np.column_stack([_rates(pairs, each, matches) for each in np.moveaxis(counts, 2, 0)])
    value = draws.mean(axis=1)
    low, high = interval(value, draws)
    ranks = (-draws).argsort(axis=0).argsort(axis=0) + 1
    rank = (-value).argsort().argsort() + 1
    rank_low, rank_high = np.quantile(ranks, INTERVAL, axis=1, method="nearest")

    lead = votes.question.majority(vote_counts(votes)) @ matches.outcome * votes.voted
    met = abs(member).T @ (1.0 * votes.voted)
    table = {"system": matches.systems, "win_rate": value, "low": low, "high": high}
    table |= {
        "raw": 0.5 + member.T @ lead / np.where(met > 0, 2 * met, np.nan),
        "items": abs(member).sum(axis=0).astype(int),
    }
    table |= {"rank": rank, "rank_low": np.minimum(rank_low, rank), "rank_high": np.maximum(rank_high, rank)}
    return pd.DataFrame(table).sort_values("rank", ignore_index=True)


def _matches(diagnosis: Diagnosis) -> Matches:
    if (matches := find_matches(diagnosis.votes)) is None:
        raise InputError(
            Message(
                "Win rates take item columns such as system_a and system_b{--items}, and classes "
                "such as A, B and tie."
            )
        )
    if len(matches.systems) > MOST_SYSTEMS:
        raise InputError(
            f"{len(matches.systems):,} systems are too many to rate. The limit is {MOST_SYSTEMS}."
        )
    return matches


def _rates(pairs: np.ndarray, counts: Floats, matches: Matches) -> Floats:
    """(systems,) From each pair's (pairs, d) outcomes."""
    import choix  # Slow to import.

    systems = len(matches.systems)
    first, second = np.divmod(pairs, systems)
    wins = np.full((systems, systems), IMAGINED_TIES / 2 / (systems - 1))
    np.add.at(wins, (first, second), counts @ (1 + matches.outcome) / 2)
    np.add.at(wins, (second, first), counts @ (1 - matches.outcome) / 2)
    np.fill_diagonal(wins, 0)
    rating = choix.ilsr_pairwise_dense(wins, tol=1e-4, max_iter=1000)
    return (expit(rating[:, None] - rating).sum(axis=1) - 0.5) / (systems - 1)
