from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eotdash.votes import Origin, Votes
from tests.changing import changed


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
    votes = changed(votes_of(rows, "abc"), default_class=default)
    votes = votes.with_gold(dict(zip(votes.items.names, gold, strict=True)))
    pruner = fit_of(votes, [0.4, 0.5, 0.6, 0.7, 0.8]).pruner
    before = [winners(row, range(5)) for row in rows]
    for dropped in (chosen, *(set(range(k)) for k in range(6))):
        after = [winners(row, set(range(5)) - dropped) for row in rows]
        answers = [each or set(default or "abc") for each in after]
        scored = zip(answers, gold, before, strict=True)
        accuracy = np.mean([(truth in each) / len(each) for each, truth, voted in scored if voted])
        outcome = pruner.outcome([f"s{source}" for source in dropped])
        assert outcome.accuracy == pytest.approx(accuracy)
        assert outcome.gain.difference == pytest.approx(accuracy - pruner.curve["accuracy"][0])
        assert outcome.changed == sum(a != b for a, b in zip(after, before, strict=True))
        assert outcome.ties == sum(len(each) > 1 for each in after)
        assert outcome.no_votes == after.count(set())


@pytest.fixture
def team(votes_of):
    def make(accuracy, speaks=1.0, items=1500, gold=False):
        rng = np.random.default_rng(1)
        truth = rng.integers(2, size=(items, 1))
        label = np.where(rng.random((items, len(accuracy))) < accuracy, truth, 1 - truth)
        letters = np.where(rng.random(label.shape) < speaks, np.array(["a", "b"])[label], ".")
        votes = votes_of(["".join(row) for row in letters])
        return changed(votes, gold=truth[:, 0].astype(np.int32)) if gold else votes

    return make


MIXED = [0.8, 0.3, 0.8, 0.85, 0.4, 0.8, 0.82]


def test_bad_sources_are_suggested_and_majority_vote_gains(team, fit_of):
    suggestion = fit_of(team(MIXED), MIXED).suggestion
    assert suggestion.sources == ("s1", "s4")
    real = fit_of(team(MIXED, gold=True), MIXED).pruner.outcome(suggestion.sources).gain.difference
    assert suggestion.gain[1] < real < suggestion.gain[2]


def test_gold_leads_the_suggestion(team, fit_of):
    backwards = [1.1 - each for each in MIXED]
    assert set(fit_of(team(MIXED, gold=True), backwards, "default").suggestion.sources) == {"s1", "s4"}


def test_a_weak_source_stays_where_it_is_often_the_only_vote(team, fit_of):
    accuracy = [0.55, 0.9, 0.9, 0.9]
    assert fit_of(team(accuracy, speaks=[1, 0.2, 0.2, 0.2]), accuracy).suggestion.sources == ()


def test_order_changes_no_conclusion(team, fit_of):
    votes = team(MIXED, speaks=0.7)
    shuffled = Votes.from_frame(votes.to_frame().sample(frac=1, random_state=0), classes=["b", "a"])
    one = fit_of(votes, MIXED)
    other = fit_of(shuffled, [MIXED[votes.sources.index(name)] for name in shuffled.sources])
    assert one.suggestion.sources == other.suggestion.sources != ()
    tables = [
        fit.labelling.answers.table().set_index("item").loc[list(shuffled.items.names)]
        for fit in (one, other)
    ]
    assert tables[0][["label", "status", "majority"]].equals(tables[1][["label", "status", "majority"]])


def test_the_gain_on_known_labels_weighs_each_by_its_chance(votes_of, fit_of):
    votes = votes_of(["abb", "aaa", "aaa", "bbb"])
    known = votes.known.plus([0, 1], [0, 0], teaches=False, origin=Origin.DRAWN, chance=[3, 1])
    gain = fit_of(votes.with_known(known)).pruner.outcome(["s1", "s2"]).gain
    assert (gain.items, gain.difference) == (2, pytest.approx(0.25))


def test_three_sources_always_stay(team, fit_of):
    accuracy = [0.2, 0.3, 0.95, 0.95]
    assert fit_of(team(accuracy), accuracy).suggestion.sources == ("s0",)


@pytest.mark.parametrize(("alone", "suggested"), [(1, ("s0",)), (20, ())])
def test_an_item_that_loses_its_last_vote_counts_as_wrong(votes_of, fit_of, alone, suggested):
    votes = votes_of(["ab..", "ba..", ".aaa", ".bbb"] * 15 + ["a...", "b..."] * alone)
    assert fit_of(votes, [0.5, 0.9, 0.9, 0.9]).suggestion.sources == suggested
