"""Rules vote one class or stay silent, so they rarely check each other. This is what can still be said."""

import numpy as np
import pandas as pd
from scipy.special import bdtr

from eotdash.analysis.gold.scoring import credit, gold_table
from eotdash.analysis.labels.answers import Answers
from eotdash.analysis.labels.items import SURE
from eotdash.analysis.sources.pruning import WORTH_SUGGESTING
from eotdash.analysis.sources.what_if import Pruner
from eotdash.posterior import Fit
from eotdash.tally.coverage import coverage_table
from eotdash.tally.sides import only_class
from eotdash.votes import UNKNOWN

MOST_RULES = 200
"""Each rule costs a pass over the items, so past this many only those with the most votes are tried."""
ENOUGH_GOLD = 5
"""With fewer votes on gold, an accuracy of 0% or 100% would only mislead."""
DROP, REWRITE, KEEP, UNSURE = "Drop or rewrite", "Rewrite", "Keep", "Can't say"
_BY_CHANCE = 0.01


def mostly_rules(fit: Fit) -> bool:
    return bool((only_class(fit.votes)[fit.votes.source] != UNKNOWN).mean() > 0.5)


def rule_table(pruner: Pruner) -> pd.DataFrame:
    """One row per source, those to drop or rewrite first, then by wrong votes on gold and by conflicts.

    `alone` counts the items that would be left with no vote, and `gain` is what majority vote would gain on
    gold without this source. `advice` rests on gold alone.
    """
    votes, kept = pruner.votes, pruner.outcome([])
    table = gold_table(votes).assign(
        source=votes.sources,
        side=["" if side == UNKNOWN else votes.classes[side] for side in only_class(votes)],
        votes=np.bincount(votes.source, minlength=len(votes.sources)),
        conflict=coverage_table(votes)["conflict"],
    )
    table = table[table["votes"] > 0].nlargest(MOST_RULES, "votes")
    without = [pruner.outcome([source]) for source in table["source"]]
    helps = [bool(a.gain and a.gain.low > 0 and a.gain.difference >= WORTH_SUGGESTING) for a in without]
    scored = table["gold_votes"].to_numpy()
    wrong = (scored * (1 - table["gold_accuracy"])).fillna(0).round().to_numpy(int)
    # A two-sided sign test: too few right votes, or too few wrong ones, for a coin.
    mostly_wrong, mostly_right = (bdtr(few, scored, 0.5) < 0.05 / 2 for few in (scored - wrong, wrong))
    table = table.assign(
        wrong=wrong,
        alone=[after.no_votes - kept.no_votes for after in without],
        gain=[after.gain.difference if after.gain else np.nan for after in without],
        advice=np.select([helps, mostly_wrong, mostly_right], [DROP, REWRITE, KEEP], UNSURE),
    )
    table = table.sort_values(["wrong", "conflict", "source"], ascending=[False, False, True])
    return table.sort_values("advice", key=lambda advice: ~advice.isin([DROP, REWRITE]), kind="stable")


def overconfidence(answers: Answers) -> tuple[float, int] | None:
    """(right, scored) of the gold items that the model is sure of, if clearly too few are right."""
    votes = answers.votes
    # An item with no vote has the user's default class, and no claim of the model's.
    sure = ((answers.soft.max(axis=1) >= SURE) & answers.counts.any(axis=1))[votes.scoring_gold != UNKNOWN]
    right, scored = float(credit(answers.shares, votes)[sure].sum()), int(sure.sum())
    return (right, scored) if bdtr(round(right), scored, SURE) < _BY_CHANCE else None
