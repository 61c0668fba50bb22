"""Who is good, who is bad, and how sure we are."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from eotdash.analysis.gold.scoring import gold_table
from eotdash.arrays import Floats, Mask
from eotdash.posterior import INTERVAL, Fit
from eotdash.tally.agreement import consistency
from eotdash.tally.overlap import overlap
from eotdash.votes import Votes

STRONGER, TYPICAL, WEAKER, UNASSESSED = (
    "Clearly stronger",
    "Unclear",
    "Clearly weaker",
    "Can't be assessed",
)


@dataclass(frozen=True)
class Contrast:
    """The other sources, as one source sees them. Each is in the order of the ranking."""

    better: tuple[str, ...]
    alike: tuple[str, ...]
    worse: tuple[str, ...]


def source_table(fit: Fit) -> pd.DataFrame:
    """One row per source, in the votes' order. A source that can't be assessed has no estimates."""
    votes, posterior = fit.votes, fit.posterior
    estimates = pd.DataFrame(
        _with_interval("health", posterior.health_draws)
        | {"health_paper": np.median(posterior.health_paper_draws, axis=0)}
        | _with_interval("accuracy", posterior.accuracy_draws),
        dtype=float,
    )
    estimates.loc[~assessable(votes)] = np.nan
    estimates.insert(0, "source", pd.Index(votes.sources, dtype="str"))
    estimates.insert(1, "votes", np.bincount(votes.source, minlength=len(votes.sources)))
    if (votes.weight < 1).any():
        estimates["consistency"] = consistency(votes)
    return estimates


def _with_interval(name: str, draws: Floats) -> dict[str, Floats]:
    middle, low, high = np.quantile(draws, (0.5, *INTERVAL), axis=0)
    return {name: middle, f"{name}_low": low, f"{name}_high": high}


def assessable(votes: Votes) -> Mask:
    return overlap(votes).assessable


def can_rank(votes: Votes) -> bool:
    return bool(assessable(votes).any())


def ranking(fit: Fit) -> pd.DataFrame:
    """`source_table` best first, with ranks, standing and the scores on gold.

    The index is the source's code. `rank_low` to `rank_high` is the interval of its rank, and `standing`
    compares it with the middle of the ranking.
    """
    votes, table = fit.votes, source_table(fit)
    known = table["health"].notna().to_numpy()
    table = table.join(_ranks(fit, known)).join(gold_table(votes))
    table["standing"] = table["standing"].fillna(UNASSESSED)
    table["rank"] = table["health"].rank(method="min", ascending=False).astype("Int64")
    return _best_first(table)


def worst_first(fit: Fit) -> tuple[str, ...]:
    """The ranking backwards, without the sources that can't be assessed."""
    votes, health = fit.votes, np.quantile(fit.posterior.health_draws, 0.5, axis=0)
    cast = np.bincount(votes.source, minlength=len(votes.sources))
    table = pd.DataFrame({"source": votes.sources, "votes": cast, "health": health})
    return tuple(_best_first(table[assessable(votes)])["source"])[::-1]


def _best_first(table: pd.DataFrame) -> pd.DataFrame:
    return table.sort_values(["health", "votes", "source"], ascending=[False, False, True])


def _ranks(fit: Fit, known: Mask) -> pd.DataFrame:
    draws = pd.DataFrame(fit.posterior.health_draws).loc[:, known]
    ranks = pd.DataFrame({"rank_low": 1, "rank_high": known.sum(), "standing": TYPICAL}, index=draws.columns)
    if known.any():
        best, worst = (draws.rank(axis=1, method=tied, ascending=False) for tied in ("min", "max"))
        ranks["rank_low"] = best.quantile(INTERVAL[0], interpolation="lower")
        ranks["rank_high"] = worst.quantile(INTERVAL[1], interpolation="higher")
        order = draws.median().sort_values().index
        # Several sources make a steadier middle than one, which may have few votes.
        centre, reach = len(order) // 2, len(order) // 10
        lead = draws.sub(draws[order[centre - reach : centre + reach + 1]].median(axis=1), axis=0)
        ranks.loc[(lead > 0).mean() >= INTERVAL[1], "standing"] = STRONGER
        ranks.loc[(lead < 0).mean() >= INTERVAL[1], "standing"] = WEAKER
    return ranks.astype({"rank_low": "Int64", "rank_high": "Int64"})


def contrast(fit: Fit, ranked: pd.DataFrame, source: str) -> Contrast:
    """One source is clearly better than another when it is so in 95% of the posterior."""
    others = ranked[ranked["health"].notna() & (ranked["source"] != source)]
    draws = fit.posterior.health_draws
    lead = draws[:, others.index] - draws[:, [fit.votes.sources.index(source)]]
    better, worse = (lead > 0).mean(axis=0) >= INTERVAL[1], (lead < 0).mean(axis=0) >= INTERVAL[1]
    return Contrast(*(tuple(others["source"][group]) for group in (better, ~better & ~worse, worse)))
