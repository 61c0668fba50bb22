"""Rules vote one class or stay silent, so they rarely check each other. This is what can still be said."""

import numpy as np
import pandas as pd
from scipy.special import betainc

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.known.scoring import Comparison
from eotdash.analysis.sources.pruning import WORTH_SUGGESTING
from eotdash.arrays import Floats, Mask
from eotdash.tally.coverage import coverage_table
from eotdash.votes import UNKNOWN, Votes

MOST_RULES = 200
"""Each rule costs a pass over the items, so past this many only those with the most votes are tried."""
ENOUGH_GOLD = 5
"""With fewer votes on gold, an accuracy of 0% or 100% would only mislead."""
BY_CHANCE = 0.025
"""One tail of a two-sided test at 5%."""
DROP, REWRITE, KEEP, UNSURE = "Drop or rewrite", "Rewrite", "Keep", "Can't say"


def rule_table(diagnosis: Diagnosis) -> pd.DataFrame:
    """One row per source outside the reference: those to drop or rewrite, then by wrong votes and conflicts.

    `alone` counts the items that would be left with no vote, and `gain` is what majority vote would gain
    without this source. `gain` and `advice` go only by known labels that were drawn at random: on a list of
    corrections, the best rule looks the worst.
    """
    votes, pruner = diagnosis.votes, diagnosis.pruner
    table = diagnosis.sources[["source", "votes", "gold_votes", "gold_accuracy", "gold_recall"]].assign(
        side=["" if side == UNKNOWN else votes.classes[side] for side in diagnosis.profiles.side],
        conflict=coverage_table(votes)["conflict"],
    )
    table = table[(table["votes"] > 0) & ~votes.roster.in_reference].nlargest(MOST_RULES, "votes")
    with_all = pruner.outcome([])
    without = [pruner.outcome([source]) for source in table["source"]]
    right, scored = (each[table.index] for each in _on_the_sample(votes))
    table = table.assign(
        wrong=(table["gold_votes"] * (1 - table["gold_accuracy"])).fillna(0).round().astype(int),
        alone=[after.no_votes - with_all.no_votes for after in without],
        gain=[after.gain.difference if after.gain else np.nan for after in without],
        advice=_advice(right, scored, np.array([_is_a_clear_gain(after.gain) for after in without], bool)),
    )
    table = table.sort_values(["wrong", "conflict", "source"], ascending=[False, False, True])
    return table.sort_values("advice", key=lambda advice: ~advice.isin([DROP, REWRITE]), kind="stable")


def can_advise(votes: Votes) -> bool:
    """Whether any source has enough votes on known labels that were drawn at random."""
    return bool(np.bincount(votes.source[votes.known.drawn[votes.item]]).max(initial=0) >= ENOUGH_GOLD)


def has_gold(table: pd.DataFrame) -> bool:
    """Whether any rule in a `rule_table` has enough votes on known labels to show a count."""
    return bool((table["gold_votes"] >= ENOUGH_GOLD).any())


def _advice(right: Floats, scored: Floats, dropping_helps: Mask) -> np.ndarray:
    mostly_wrong = _too_few(right, scored, 0.5)
    mostly_right = _too_few(scored - right, scored, 0.5)
    is_measured = scored >= ENOUGH_GOLD
    weaker = np.zeros(len(scored), bool)
    if is_measured.any():
        # One more right vote and one more wrong keep the usual rule from looking perfect.
        usual = np.median((right[is_measured] + 1) / (scored[is_measured] + 2))
        weaker = is_measured & _too_few(right, scored, float(usual))
    rewrite = mostly_wrong | (weaker & ~mostly_right)
    return np.select([dropping_helps, rewrite, mostly_right], [DROP, REWRITE, KEEP], UNSURE)


def _too_few(hits: Floats, tries: Floats, rate: float) -> Mask:
    """Whether so few hits are clearly below this rate. It is the binomial's tail, for any fractions."""
    return betainc(np.maximum(tries - hits, 1e-9), hits + 1, 1 - rate) < BY_CHANCE


def _on_the_sample(votes: Votes) -> tuple[Floats, Floats]:
    """(L,) each: a source's right votes on the items that were drawn at random, and all its votes there.

    Where items were drawn with uneven chances, the votes are worth fewer, by Kish's rule.
    """
    stands_for, sources = votes.known.weight[votes.item], len(votes.sources)
    weight = votes.weight * stands_for
    total = np.bincount(votes.source, weight, sources)
    right = np.bincount(votes.source, weight * (votes.known.labels[votes.item] == votes.label), sources)
    worth = total / np.bincount(votes.source, weight * stands_for, sources).clip(1e-12)
    return right * worth, total * worth


def _is_a_clear_gain(gain: Comparison | None) -> bool:
    return gain is not None and gain.low > 0 and gain.difference >= WORTH_SUGGESTING
