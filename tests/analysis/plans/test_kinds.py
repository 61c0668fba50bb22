"""Each kind of plan, against its rule followed by hand, one item at a time."""

from collections import Counter
from dataclasses import replace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from eotdash.analysis.plans.kinds import Ask, AskAny, PassDisputed, PassUnsure, SecondOpinion
from eotdash.analysis.plans.trial import Trial
from eotdash.votes import UNKNOWN
from tests.changing import changed


def commonest(labels):
    tally = Counter(labels)
    return next((label for label in labels if tally[label] == max(tally.values())), UNKNOWN)


def by_hand(plan, votes):
    """The label, and the sources that are paid. `votes` has (label, confidence) by source, as they came."""
    if isinstance(plan, Ask):
        paid = [source for source in plan.sources if source in votes]
    elif isinstance(plan, AskAny):
        paid = []
        for source in [each for each in votes if each in plan.sources][: plan.most]:
            top = [*sorted(Counter(votes[each][0] for each in paid).values(), reverse=True), 0, 0]
            if plan.lead is None or top[0] - top[1] < plan.lead:
                paid.append(source)
    elif isinstance(plan, SecondOpinion):
        first = plan.checked.pair[0]
        is_sure = first in votes and votes[first][1] >= plan.threshold
        return by_hand(Ask((first,)) if is_sure else plan.checked, votes)
    else:
        if isinstance(plan, PassUnsure):
            label, paid = by_hand(Ask((plan.first,)), votes)
            stands = bool(paid) and votes[plan.first][1] >= plan.threshold
        else:
            label, paid = by_hand(Ask(plan.pair), votes)
            stands = len(paid) == 2 and votes[paid[0]][0] == votes[paid[1]][0]
        later, more = (UNKNOWN, []) if stands else by_hand(plan.then, votes)
        return later if more else label, paid + more
    return commonest([votes[source][0] for source in paid]), paid


PLANS = (
    Ask((3,)),
    Ask((4, 0, 2, 1)),
    AskAny(frozenset(range(6))),
    AskAny(frozenset({0, 1, 2, 5}), 3),
    AskAny(frozenset(range(6)), 5, 2),
    AskAny(frozenset(range(6)), 6, 3),
    PassUnsure(0, 2.0, Ask((1,))),
    PassUnsure(0, 1.0, AskAny(frozenset({3, 4, 5}), 3)),
    PassDisputed((2, 1), Ask((0,))),
    SecondOpinion(2.0, PassDisputed((0, 1), Ask((2,)))),
)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.text("abc.", min_size=6, max_size=6), max_size=15), st.integers(0, 99))
def test_a_plan_gives_what_its_rule_gives_by_hand(votes_of, fit_of, rows, seed):
    votes = votes_of(["abcabc", *rows], "abc")
    confidence = np.random.default_rng(seed).choice([0, 1, 2, 3, np.nan], len(votes)).astype(np.float32)
    trial = Trial.of(fit_of(replace(votes, confidence=confidence)))
    cast = trial.votes
    for plan in PLANS:
        labels, bought = plan.run(trial)
        for item in range(len(trial)):
            own = np.flatnonzero(cast.item == item)
            label, paid = by_hand(
                plan, {cast.source[row]: (cast.label[row], cast.confidence[row]) for row in own}
            )
            assert labels[item] == label, plan
            assert sorted(cast.source[bought[cast.item[bought] == item]]) == sorted(paid), plan


def test_on_a_scale_the_majority_is_the_median(votes_of, fit_of):
    trial = Trial.of(fit_of(changed(votes_of(["aecb", "aaee", "bbee"], "abcde"), ordered=True)))
    labels = Ask((0, 1, 2)).run(trial).labels[np.argsort(trial.item)]
    assert list(labels) == [2, 0, 1]
