"""sources.csv: a row for each source, in the votes' order."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from eotdash.analysis.findings.review import Review
from eotdash.analysis.known.scoring import gold_columns
from eotdash.analysis.sources.figures import Figures
from eotdash.analysis.sources.ranking import Ranking
from eotdash.arrays import Floats
from eotdash.tally.agreement.overall import consistency


def source_table(
    figures: Figures, ranking: Ranking, review: Review, more: Mapping[str, pd.Series]
) -> pd.DataFrame:
    """A source that can't be assessed has no estimates. Other columns come only with what they describe."""
    votes = review.checks.votes

    def assessed(estimates: Mapping[str, Floats]) -> dict[str, Floats]:
        return {
            name: np.where(ranking.assessable, each.astype(float), np.nan) for name, each in estimates.items()
        }

    columns = {
        "source": pd.Index(votes.sources, dtype="str"),
        "votes": np.bincount(votes.source, minlength=len(votes.sources)),
        **assessed(figures["health"].columns("health")),
        **assessed({"health_paper": figures["health_paper"].value}),
        **assessed(figures["accuracy"].columns("accuracy")),
        "flags": review.flags,
        **ranking.columns(),
        **gold_columns(votes, review.checks.profiles.side),
        **more,
    }
    if figures.work.any():
        columns["work"] = pd.array(figures.work, "str")
    for name, by_source in (("group", votes.roster.groups), ("kind", votes.roster.kinds)):
        if by_source:
            columns[name] = pd.array([by_source.get(source) for source in votes.sources], "str")
    if votes.roster.in_reference.any():
        columns["reference"] = votes.roster.in_reference
    if "error" in figures:
        columns |= assessed(figures["error"].columns("error")) | review.inquiry.habits.columns()
    if (votes.weight < 1).any():
        columns["consistency"] = consistency(votes)
    return pd.DataFrame(columns)
