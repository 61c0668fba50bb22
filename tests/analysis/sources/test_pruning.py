from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eotdash.analysis.labels.answers import label_table
from eotdash.analysis.sources.pruning import advise, suggest
from eotdash.analysis.sources.what_if import Pruner
from eotdash.votes import Votes


def winners(row, kept):
    tally = Counter(vote for source, vote in enumerate(row) if source in kept and vote != ".")
    return {name for name, votes in tally.items() if votes == max(tally.values())}


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.tuples(st.text("abc.", min_size=5, max_size=5), st.sampled_from("abc")), max_size=12),
    st.sets(st.integers(0, 4)),
    st.sampled_from([None, "b"]),
)
def test_an_outcome_is_what_counting_by_hand_gives(votes_of, fit_of, cases, chosen, default):
    rows, gold = zip(("abcab", "a"), *cases, strict=True)
    votes = replace(votes_of(rows, "abc"), default_class=default)
    votes = votes.with_gold(dict(zip(votes.items, gold, strict=True)))
    pruner = Pruner(fit_of(votes, [0.4, 0.5, 0.6, 0.7, 0.8]))
    before = [winners(row, range(5)) for row in rows]
    for dropped in (chosen, *(set(range(k)) for k in range(6))):
        after = [winners(row, set(range(5)) - dropped) for row in rows]
        answers = [each or set(default or "abc") for each in after]
        accuracy = np.mean([(truth in each) / len(each) for each, truth in zip(answers, gold, strict=True)])
        outcome = pruner.outcome([f"s{source}" for source in dropped])
        assert outcome.accuracy == pytest.approx(accuracy)
        assert outcome.gain.difference == pytest.approx(accuracy - pruner.curve["accuracy"][0])
        assert outcome.changed == sum(a != b for a, b in zip(after, before, strict=True))
        assert outcome.ties == sum(len(each) > 1 for each in after)
        assert outcome.no_votes == after.count(set())


def test_without_gold_accuracy_is_estimated_on_the_items_with_a_vote(votes_of, fit_of):
    votes = votes_of(["aab", "...", "bbb"]).with_anchors({"i2": "b"})
    pruner = Pruner(fit_of(votes))
    assert pruner.outcome([]).gain is None
    assert pruner.model_accuracy == pruner.outcome([]).accuracy == pytest.approx(0.8)
    assert pruner.outcome(["s0", "s1"]).accuracy == pytest.approx(0.2)


@pytest.fixture
def team(votes_of):
    def make(accuracy, speaks=1.0, items=1500):
        rng = np.random.default_rng(1)
        truth = rng.integers(2, size=(items, 1))
        label = np.where(rng.random((items, len(accuracy))) < accuracy, truth, 1 - truth)
        letters = np.where(rng.random(label.shape) < speaks, np.array(["a", "b"])[label], ".")
        votes = votes_of(["".join(row) for row in letters])
        return replace(votes, gold=truth[:, 0].astype(np.int32))

    return make


MIXED = [0.8, 0.3, 0.8, 0.85, 0.4, 0.8, 0.82]


def test_bad_sources_are_suggested_and_majority_vote_gains(team, fit_of):
    fit = fit_of(team(MIXED), MIXED)
    assert suggest(fit) == ("s1", "s4")
    assert Pruner(fit).outcome(suggest(fit)).gain.low > 0.02


def test_the_suggestion_never_looks_at_gold(team, fit_of):
    votes = team(MIXED)
    golds = votes.gold, 1 - votes.gold, np.full_like(votes.gold, -1)
    assert {suggest(fit_of(replace(votes, gold=gold), MIXED)) for gold in golds} == {("s1", "s4")}


def test_order_changes_no_conclusion(team, fit_of):
    votes = team(MIXED, speaks=0.7)
    shuffled = Votes.from_frame(votes.to_frame().sample(frac=1, random_state=0), classes=["b", "a"])
    one = fit_of(votes, MIXED)
    other = fit_of(shuffled, [MIXED[votes.sources.index(name)] for name in shuffled.sources])
    assert suggest(one) == suggest(other) != ()
    tables = [label_table(fit).set_index("item").loc[list(shuffled.items)] for fit in (one, other)]
    assert tables[0][["label", "status", "majority"]].equals(tables[1][["label", "status", "majority"]])


def test_weaker_sources_that_earn_their_vote_stay(team, fit_of):
    accuracy = [0.72, 0.74, 0.8, 0.82, 0.85, 0.9]
    assert "earn its vote" in advise(fit_of(team(accuracy), accuracy))[1].why_none


def test_a_vote_that_is_right_half_the_time_earns_its_place_among_ten_classes(votes_of, fit_of):
    classes = "abcdefghij"
    fit = fit_of(votes_of([name * 4 for name in classes], classes), [0.5, 0.7, 0.7, 0.7])
    assert "earn its vote" in advise(fit)[1].why_none


def test_a_weak_source_stays_where_it_is_often_the_only_vote(team, fit_of):
    accuracy = [0.55, 0.9, 0.9, 0.9]
    fit = fit_of(team(accuracy, speaks=[1, 0.2, 0.2, 0.2]), accuracy)
    assert "too little" in advise(fit)[1].why_none


def test_one_sided_rules_stay_whatever_the_model_thinks(votes_of, fit_of):
    fit = fit_of(votes_of(["aab.b", "a.bb.", ".a.bb"] * 50), [0.1, 0.2, 0.9, 0.9, 0.9])
    assert "one class" in advise(fit)[1].why_none


def test_three_sources_always_stay(team, fit_of):
    accuracy = [0.2, 0.3, 0.95, 0.95]
    assert suggest(fit_of(team(accuracy), accuracy)) == ("s0",)


def test_nothing_is_suggested_while_the_class_balance_is_in_dispute(team, fit_of):
    fit = fit_of(team(MIXED), MIXED)
    tilted = fit.posterior.soft_labels * [1, 100]
    fit = replace(
        fit, posterior=replace(fit.posterior, soft_labels=tilted / tilted.sum(axis=1, keepdims=True))
    )
    assert "how common each class is" in advise(fit)[1].why_none


def test_a_slim_gain_is_not_worth_changing_many_labels(votes_of, fit_of):
    # Dropping s0 settles every tie, but the model gives the winning side only 54%.
    fit = fit_of(votes_of(["aabb", "bbaa"] * 50), [0.5, 0.7, 0.62, 0.627])
    assert Pruner(fit).outcome(["s0"]).accuracy > Pruner(fit).outcome([]).accuracy + 0.03
    assert "too little" in advise(fit)[1].why_none


@pytest.mark.parametrize(("alone", "suggested"), [(2, ("s0",)), (20, ())])
def test_an_item_that_loses_its_last_vote_counts_as_wrong(votes_of, fit_of, alone, suggested):
    votes = votes_of(["ab..", "ba..", ".aaa", ".bbb"] * 15 + ["a...", "b..."] * alone)
    assert suggest(fit_of(votes, [0.5, 0.9, 0.9, 0.9])) == suggested
