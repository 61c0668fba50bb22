"""For each thing that a user can add or set, what must not change or get worse, on simulated teams."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
import pytest

import eotdash
from benchmarks.teams import even_team

pytestmark = pytest.mark.slow

ITEMS = 500
TEAMS = {
    "three people": lambda: even_team([0.9, 0.8, 0.7], 2 * ITEMS, seed=1),
    "five classes": lambda: even_team([0.85, 0.8, 0.7, 0.6], 2 * ITEMS, 5, seed=2),
    "a crowd": lambda: even_team(np.linspace(0.6, 0.9, 16), 2 * ITEMS, 3, 4, [0.6, 0.3, 0.1], seed=3),
}


@dataclass
class Team:
    """Its first round's `votes` and `truth`."""

    votes: pd.DataFrame
    truth: pd.Series
    both_rounds: pd.DataFrame

    @property
    def classes(self):
        return sorted(set(self.truth))

    def joined_by(self, labels):
        return pd.concat(
            [self.votes, labels.rename_axis("item").reset_index(name="label").assign(source="new")]
        )

    def right_at(self, rate):
        rng = np.random.default_rng(0)
        return self.truth.where(rng.random(ITEMS) < rate, rng.choice(self.classes, ITEMS))

    def about_items(self, **columns):
        return pd.DataFrame({"item": self.truth.index, **columns})

    def measure(self, result):
        """The share of the first round's labels that are right, and its sources' accuracy and intervals."""
        labels = result.labels.set_index("item")["label"][self.truth.index]
        sources = result.sources.set_index("source").loc[sorted(set(self.votes["source"]))]
        width = (sources["accuracy_high"] - sources["accuracy_low"]).mean()
        return (labels == self.truth).mean(), sources["accuracy"], width


@cache
def team_and_fit(name):
    votes = TEAMS[name]().votes
    truth = pd.Series(np.array(votes.classes)[votes.known.labels], votes.items.names)[:ITEMS]
    frame = votes.to_frame()
    team = Team(frame[frame["item"].isin(truth.index)], truth, frame)
    return team, eotdash.fit(team.votes)


def copies(team, count):
    original = team.votes[team.votes["source"] == "source 2"]
    return pd.concat([team.votes, *(original.assign(source=f"copy {number}") for number in range(count))])


def with_stray_class(team):
    votes = team.votes.copy()
    votes.iloc[:2, votes.columns.get_loc("label")] = "other"
    return votes


def with_prices(team):
    return team.votes.assign(price=0.01 * (1 + pd.factorize(team.votes["source"])[0]))


NO_EVIDENCE = {
    "prices": lambda team: eotdash.fit(with_prices(team)),
    "a column about the items": lambda team: eotdash.fit(
        team.votes, items=team.about_items(topic=np.resize(list("abc"), ITEMS))
    ),
    "one text for all": lambda team: eotdash.fit(team.votes, items=team.about_items(text="see the picture")),
    "gold": lambda team: eotdash.fit(team.votes, gold=team.truth[:50]),
}
NOTHING_NEW = {
    "every row twice": lambda team: eotdash.fit(pd.concat([team.votes] * 2)),
    "a copy of a source": lambda team: eotdash.fit(copies(team, 1)),
    "three copies of it": lambda team: eotdash.fit(copies(team, 3)),
    "a source with three votes": lambda team: eotdash.fit(team.joined_by(team.right_at(0)[:3])),
    "a class that nobody voted": lambda team: eotdash.fit(team.votes, classes=[*team.classes, "other"]),
    "two votes for a stray class": lambda team: eotdash.fit(with_stray_class(team)),
    "items with no vote": lambda team: eotdash.fit(
        team.votes, items=team.both_rounds[["item"]].drop_duplicates()
    ),
    "one confidence for all": lambda team: eotdash.fit(team.votes.assign(confidence=0.9)),
    "another seed": lambda team: eotdash.fit(team.votes, seed=5),
    "a lower T": lambda team: eotdash.fit(team.votes, temperature=0.001),
}
TRUE_FACTS = {
    "a second round": lambda team: eotdash.fit(team.both_rounds),
    "a good source": lambda team: eotdash.fit(team.joined_by(team.right_at(0.9))),
    "a perfect source": lambda team: eotdash.fit(team.joined_by(team.truth)),
    "the class balance": lambda team: eotdash.fit(
        team.votes, class_balance=team.truth.value_counts(normalize=True)
    ),
}


@pytest.mark.parametrize("name", TEAMS)
@pytest.mark.parametrize("added", NO_EVIDENCE)
def test_what_is_no_evidence_changes_no_label(name, added):
    team, before = team_and_fit(name)
    pd.testing.assert_series_equal(NO_EVIDENCE[added](team).labels["label"], before.labels["label"])


@pytest.mark.parametrize("name", TEAMS)
@pytest.mark.parametrize("added", NOTHING_NEW)
def test_what_says_nothing_new_moves_no_figure(name, added):
    team, before = team_and_fit(name)
    result = NOTHING_NEW[added](team)
    (right, accuracy, width), (right_before, accuracy_before, width_before) = map(
        team.measure, (result, before)
    )
    # Near ties may fall the other way. Another seed alone moves an accuracy by 0.005 and a width by 0.02.
    assert right > right_before - 0.02
    assert (accuracy - accuracy_before).abs().mean() < 0.02
    assert width == pytest.approx(width_before, abs=0.03)
    assert result.diagnosis.divide is None
    assert not result.diagnosis.votes.question.ordered


@pytest.mark.parametrize("name", TEAMS)
@pytest.mark.parametrize("added", TRUE_FACTS)
def test_a_true_fact_makes_nothing_worse(name, added):
    team, before = team_and_fit(name)
    (right, _, width), (right_before, _, width_before) = map(team.measure, (TRUE_FACTS[added](team), before))
    assert right > right_before - 0.02
    assert width < width_before + 0.02


@pytest.mark.parametrize("name", TEAMS)
def test_leaving_a_source_out_is_the_same_as_never_having_it(name):
    team, before = team_and_fit(name)
    result = eotdash.fit(team.joined_by(team.right_at(0.5)), exclude="new")
    pd.testing.assert_frame_equal(result.labels, before.labels)
    pd.testing.assert_frame_equal(result.sources, before.sources)
