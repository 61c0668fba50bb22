"""The user's groups of sources, side by side."""

import numpy as np
import pandas as pd

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.sources.estimate import Estimate
from eotdash.analysis.sources.ranking import Ranking
from eotdash.arrays import Rows
from eotdash.tally.enough import ENOUGH_ITEMS


def members(diagnosis: Diagnosis) -> dict[str, Rows]:
    """Each group's sources, of those that can be assessed."""
    votes = diagnosis.votes
    group = pd.Series([votes.roster.groups.get(name) for name in votes.sources])[diagnosis.assessable]
    return {str(name): rows.to_numpy() for name, rows in group.groupby(group).groups.items()}


def group_figure(diagnosis: Diagnosis, figure: str) -> Estimate:
    """The mean over a group's votes."""
    own, items = diagnosis.figures[figure], diagnosis.profiles.items
    groups = members(diagnosis).values()
    value = [np.average(own.value[rows], 0, items[rows]) for rows in groups]
    draws = [np.average(own.draws[rows], 0, items[rows]) for rows in groups]
    return Estimate(np.array(value), np.array(draws))


def group_ranking(diagnosis: Diagnosis) -> Ranking:
    """Groups that lie mostly in different leagues are not compared."""
    groups, items = members(diagnosis), diagnosis.profiles.items
    league = np.array(
        [np.bincount(diagnosis.ranking.league[rows]).argmax() for rows in groups.values()], np.int32
    )
    judged = np.array([items[rows].sum() >= ENOUGH_ITEMS for rows in groups.values()], bool)
    return Ranking(tuple(groups), group_figure(diagnosis, "health"), np.ones_like(judged), league, judged)


def group_table(diagnosis: Diagnosis) -> pd.DataFrame:
    """by_group.csv. `without` is `Votes.closeness` for majority vote without the group."""
    groups, votes, pruner = members(diagnosis), diagnosis.votes, diagnosis.pruner
    if not groups:
        return pd.DataFrame(columns=["group", "sources", "votes"])
    cast = diagnosis.sources["votes"].to_numpy()
    columns = {
        "group": list(groups),
        "sources": [len(rows) for rows in groups.values()],
        "votes": [cast[rows].sum() for rows in groups.values()],
    }
    table = pd.DataFrame(columns)
    for figure in (name for name in ("health", "accuracy", "error") if name in diagnosis.figures):
        table = table.assign(**group_figure(diagnosis, figure).columns(figure))

    def without(group: str) -> float:
        names = [name for name in pruner.votes.sources if votes.roster.groups.get(name) == group]
        after = pruner.outcome(names)
        return after.accuracy if after.votes and names else np.nan

    return table.assign(without=[without(group) for group in groups])
