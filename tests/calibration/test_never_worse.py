"""What a true fact must not do, on simulated teams."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import eotdash
from benchmarks.picked import ways_of_picking
from benchmarks.teams import even_team
from eotdash.examples import judges, rules
from eotdash.settings import Settings
from eotdash.votes import Known, Origin
from eotdash.workspace.fitting import fit_votes

TEAMS = {
    "three alike": lambda: even_team([0.9] * 3, 2000).votes,
    "a rare class": lambda: even_team([0.7, 0.72, 0.74, 0.76, 0.78], 2000, balance=[0.9, 0.1]).votes,
    "a crowd": lambda: even_team(np.linspace(0.4, 0.9, 30), 1500, 4, per_item=4).votes,
    "near perfect": lambda: even_team([0.99, 0.98, 0.98, 0.97, 0.96], 2000).votes,
    "judges": judges.simulate,
    "rules": rules.load,
}


@cache
def fitted(team):
    votes = TEAMS[team]()
    return votes, fit_votes(votes.without_known(), Settings())


def knowing(team, items, origin):
    votes, fit = fitted(team)
    known = Known(len(votes.items)).plus(items, votes.known.labels[items], teaches=True, origin=origin)
    return replace(fit, votes=fit.votes.with_known(known))


def width(diagnosis):
    return (diagnosis.sources["accuracy_high"] - diagnosis.sources["accuracy_low"]).mean()


@pytest.mark.parametrize("team", TEAMS)
@settings(max_examples=12, derandomize=True, deadline=None, database=None)
@given(seed=st.integers(0, 999), origin=st.sampled_from([Origin.FILE, Origin.PICKED]), data=st.data())
def test_picked_labels_cost_the_others_at_most_a_point(team, seed, origin, data):
    votes, fit = fitted(team)
    ways = ways_of_picking(fit, votes, np.random.default_rng(seed))
    chosen = data.draw(st.lists(st.sampled_from(list(ways)), min_size=1, max_size=2))
    items = np.unique(np.concatenate([ways[way] for way in chosen]))
    taught, rest = knowing(team, items, origin), np.setdiff1d(np.flatnonzero(votes.voted), items)
    before, after = (each.labelling.answers.shares[rest, votes.known.labels[rest]] for each in (fit, taught))
    assert after.mean() >= before.mean() - 0.01
    assert taught.measures.accuracy is None
    assert taught.measures.contradiction is None


def test_picked_labels_that_all_blame_the_same_sources_do_teach():
    """Five of eight sources say the same, and read only 30% of the items. The others read them all."""
    rng = np.random.default_rng(0)
    truth = rng.integers(3, size=600)
    shared = np.where(rng.random(600) < 0.3, truth, rng.integers(3, size=600))
    own = np.column_stack([shared] * 5 + [truth] * 3)
    result = eotdash.fit(np.where(rng.random(own.shape) < 0.15, rng.integers(3, size=own.shape), own))
    taught = result.with_known(anchor=dict(enumerate(truth[:300])))
    before, after = ((each.soft_labels.argmax(axis=1) == truth)[300:].mean() for each in (result, taught))
    assert after > before + 0.05


def test_a_few_corrections_leave_the_other_labels_exactly_as_they_were():
    votes, fit = fitted("judges")
    wrong = np.flatnonzero(fit.labelling.answers.label != votes.known.labels)[:5]
    taught = knowing("judges", wrong, Origin.PICKED)
    before, after = (np.delete(each.labelling.answers.soft, wrong, axis=0) for each in (fit, taught))
    np.testing.assert_array_equal(before, after)


def test_a_list_of_one_class_leaves_the_sources_accuracy_alone():
    votes, fit = fitted("a rare class")
    listed = knowing("a rare class", np.flatnonzero(votes.known.labels == 1)[:50], Origin.FILE)
    np.testing.assert_allclose(listed.sources["accuracy"], fit.sources["accuracy"], atol=0.01)


@pytest.mark.parametrize("team", ["near perfect", "three alike", "judges"])
def test_more_random_labels_narrow_the_intervals(team):
    order = np.random.default_rng(0).permutation(len(fitted(team)[0].items))
    none, some, many = (width(knowing(team, order[:count], Origin.DRAWN)) for count in (0, 100, 350))
    # The width of an interval from 200 draws varies by about a twentieth.
    assert some < 1.1 * none
    assert many < 1.1 * some
    assert many < (1.05 if team == "near perfect" else 0.95) * none  # Its width is mostly that of the sample.


@pytest.mark.parametrize(
    ("accuracy", "classes", "items"),
    [([0.92, 0.85, 0.8, 0.7], 3, 600), ([0.9] * 3, 2, 2000), ([0.98, 0.8, 0.8], 2, 500)],
)
def test_people_who_only_slip_get_their_own_accuracy(accuracy, classes, items):
    votes = even_team(accuracy, items, classes, seed=1).votes
    result, truth = eotdash.fit(votes.to_frame()), np.array(votes.classes)[votes.known.labels]
    found = result.sources.set_index("source").loc[list(votes.sources)]
    real = pd.Series(votes.label == votes.known.labels[votes.item]).groupby(votes.source).mean()
    np.testing.assert_allclose(found["accuracy"], real, atol=0.03)
    assert found["accuracy_low"].iloc[0] < accuracy[0] < found["accuracy_high"].iloc[0]
    assert result.soft_labels.max(axis=1).mean() == pytest.approx(
        (result.labels["label"] == truth).mean(), abs=0.03
    )


def test_with_a_rare_class_the_labels_beat_always_saying_no():
    votes, fit = fitted("a rare class")
    assert (fit.labelling.answers.label == votes.known.labels).mean() > 0.92


@pytest.mark.parametrize("useless", ["constant", "guesser", "constant on half"])
@pytest.mark.parametrize("classes", [2, 3])
def test_a_useless_source_moves_nobody_and_conjures_nothing(useless, classes):
    frame = even_team([0.92, 0.85, 0.8], 800, classes).votes.to_frame().replace(regex="^class ", value="")
    items = frame["item"].unique()[:: 2 if useless == "constant on half" else 1]
    label = (
        np.random.default_rng(0).integers(classes, size=len(items)).astype(str)
        if useless == "guesser"
        else "1"
    )
    alone = eotdash.fit(frame)
    joined = eotdash.fit(pd.concat([frame, pd.DataFrame({"item": items, "source": "z", "label": label})]))
    np.testing.assert_allclose(joined.sources["accuracy"][:3], alone.sources["accuracy"], atol=0.02)
    assert (joined.summary["camps"], joined.summary["ordered"]) == ([], False)


def test_saying_that_a_file_is_random_lets_it_measure_the_labels():
    votes, _ = fitted("judges")
    gold = pd.Series(np.array(votes.classes)[votes.known.labels], votes.items.names).sample(
        100, random_state=0
    )
    unsaid, said = (eotdash.fit(votes.to_frame(), anchor=gold, random_sample=each) for each in (False, True))
    assert (unsaid.summary["label_accuracy"], unsaid.summary["gold"]["random_sample"]) == (None, False)
    assert (said.summary["label_accuracy"]["items"], said.summary["gold"]["random_sample"]) == (100, True)
    assert width(said.diagnosis) < width(unsaid.diagnosis)
    later = eotdash.fit(votes.to_frame()).with_known(anchor=gold, random_sample=True)
    np.testing.assert_allclose(later.soft_labels, said.soft_labels, atol=1e-6)


def test_the_same_votes_from_models_are_believed_less():
    frame = fitted("three alike")[0].to_frame()
    people, models = (eotdash.fit(frame, kind=kind) for kind in ("person", "model"))
    assert width(models.diagnosis) > 2 * width(people.diagnosis)
    assert (people.summary["kinds"], models.summary["kinds"]) == ({"person": 3}, {"model": 3})
