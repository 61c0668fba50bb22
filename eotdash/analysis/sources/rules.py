"""Rules vote one class or stay silent, so they rarely check each other. This is what can still be said."""

import numpy as np
import pandas as pd
from scipy.special import bdtr

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.sources.pruning import WORTH_SUGGESTING
from eotdash.tally.coverage import coverage_table
from eotdash.votes import UNKNOWN

MOST_RULES = 200
"""Each rule costs a pass over the items, so past this many only those with the most votes are tried."""
ENOUGH_GOLD = 5
"""With fewer votes on gold, an accuracy of 0% or 100% would only mislead."""
DROP, REWRITE, KEEP, UNSURE = "Drop or rewrite", "Rewrite", "Keep", "Can't say"


def rule_table(diagnosis: Diagnosis) -> pd.DataFrame:
    """One row per source outside the reference: those to drop or rewrite, then by wrong votes and conflicts.

    `alone` counts the items that would be left with no vote, and `gain` is what majority vote would gain on
    gold without this source. `advice` waits for known labels.
    """
    votes, pruner, kept = diagnosis.votes, diagnosis.pruner, diagnosis.pruner.outcome([])
    table = diagnosis.sources[["source", "votes", "gold_votes", "gold_accuracy", "gold_recall"]].assign(
        side=["" if side == UNKNOWN else votes.classes[side] for side in diagnosis.profiles.side],
        conflict=coverage_table(votes)["conflict"],
    )
    table = table[(table["votes"] > 0) & ~votes.roster.in_reference].nlargest(MOST_RULES, "votes")
    without = [pruner.outcome([source]) for source in table["source"]]
    helps = [bool(a.gain and a.gain.low > 0 and a.gain.difference >= WORTH_SUGGESTING) for a in without]
    scored = table["gold_votes"].to_numpy()
    wrong = (scored * (1 - table["gold_accuracy"])).fillna(0).round().to_numpy(int)
    # A two-sided sign test: too few right votes, or too few wrong ones, for a coin.
    mostly_wrong, mostly_right = (bdtr(few, scored, 0.5) < 0.05 / 2 for few in (scored - wrong, wrong))
    weaker = table["source"].isin(diagnosis.ranking.weaker).to_numpy() & (scored >= ENOUGH_GOLD)
    rewrite = mostly_wrong | weaker & ~mostly_right
    table = table.assign(
        wrong=wrong,
        alone=[after.no_votes - kept.no_votes for after in without],
        gain=[after.gain.difference if after.gain else np.nan for after in without],
        advice=np.select([helps, rewrite, mostly_right], [DROP, REWRITE, KEEP], UNSURE),
    )
    table = table.sort_values(["wrong", "conflict", "source"], ascending=[False, False, True])
    return table.sort_values("advice", key=lambda advice: ~advice.isin([DROP, REWRITE]), kind="stable")


def has_gold(table: pd.DataFrame) -> bool:
    """Whether any rule in a `rule_table` has enough votes on known labels to go by."""
    return bool((table["gold_votes"] >= ENOUGH_GOLD).any())
