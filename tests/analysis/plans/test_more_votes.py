from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from eotdash.analysis.plans.more_votes import purchase
from eotdash.errors import InputError
from eotdash.reports.plans import what_it_buys
from tests.changing import changed
from tests.shopping import crowd_skills, slips

SKILLS = crowd_skills()
FRAME, TRUTH = slips(SKILLS, 600, votes_an_item=3)


@pytest.fixture(scope="module")
def fit(fitted):
    return fitted(FRAME, SKILLS)


def is_right(fit):
    return fit.labels.set_index("item")["label"][TRUTH.index] == TRUTH


def test_wrong_labels_gather_at_the_top(fit):
    wrong = ~is_right(fit)
    assert wrong[purchase(fit, 60).table()["item"]].mean() > 3 * wrong.mean()


def test_good_sources_share_items_that_they_have_not_seen(fit):
    asked = purchase(fit, 150).table()
    assert asked["item"].nunique() == 150
    assert asked.merge(FRAME).empty
    load = asked["source"].value_counts()
    assert min(SKILLS[source] for source in load.index) == 0.8
    assert len(load) >= 5
    assert load.max() <= 27


def test_the_votes_buy_about_what_was_said(fit, fitted):
    bought, rng = purchase(fit, 150), np.random.default_rng(0)
    asked, gains = bought.table(), []
    for _ in range(5):
        truth = TRUTH[asked["item"]].map("abc".index).to_numpy()
        label = (truth + np.where(rng.random(150) < 0.8, 0, rng.integers(1, 3, 150))) % 3
        more = pd.concat([FRAME, asked.assign(label=np.array(list("abc"))[label])])
        gains.append(accuracy(fitted(more, SKILLS)) - accuracy(fit))
    assert bought.labels_gained == pytest.approx(600 * np.mean(gains), rel=0.4)


def accuracy(fit):
    """A tie gets its even share."""
    truth = TRUTH[list(fit.votes.items.names)].map("abc".index)
    return fit.labelling.answers.shares[np.arange(len(truth)), truth].mean()


def test_the_order_of_the_rows_changes_nothing(fit, fitted):
    other = fitted(FRAME.sample(frac=1, random_state=0), SKILLS)
    pd.testing.assert_frame_equal(purchase(other, 40).table(), purchase(fit, 40).table())


def test_a_known_item_is_not_asked_about(fit):
    first = purchase(fit, 5).table()["item"]
    told = replace(fit, votes=fit.votes.with_gold(TRUTH[first].to_dict()))
    assert not purchase(told, 600).table()["item"].isin(first).any()


def test_the_price_is_that_of_the_sources_asked(fit):
    assert purchase(fit, 50).price is None
    prices = {name: number + 1.0 for number, name in enumerate(SKILLS)}
    bought = purchase(replace(fit, votes=fit.votes.with_roster(fit.votes.roster.with_prices(prices))), 50)
    assert bought.price == bought.table()["source"].map(prices).sum()


def test_an_item_that_many_votes_left_split_goes_to_an_expert(votes_of, fit_of):
    rows = ["aaaabbbb..", "ab........", ".........."] + ["aaaaaaaaaa", "bbbbbbbbbb"] * 20
    bought = purchase(fit_of(votes_of(rows)), 10)
    assert set(bought.table()["item"]) == {"i1", "i2"}
    assert list(bought.for_an_expert) == [0]
    assert "No other item is worth a vote" in " ".join(map(str, what_it_buys(bought, 10)))


def test_where_everyone_has_seen_everything_only_an_expert_is_left(votes_of, fit_of):
    bought = purchase(fit_of(votes_of(["aab", "aaa", "bbb"] * 10)), 100)
    assert bought.table().empty
    assert len(bought.for_an_expert) == 10
    assert "would settle nothing" in str(what_it_buys(bought, 100)[0])


def test_no_rule_and_no_member_of_the_reference_is_asked(votes_of, fit_of):
    votes = votes_of(["ab...", "ba..."] * 3 + ["aaaaa", "bbbbb"] * 15)
    fit = fit_of(changed(votes, reference=["s2"], kinds={"s3": "rule"}))
    assert set(purchase(fit, 6).table()["source"]) == {"s4"}


@pytest.mark.parametrize("count", [0, -3, 2.5, "ten"])
def test_a_budget_is_a_whole_number_of_votes(fit, count):
    with pytest.raises(InputError, match="at least one vote"):
        purchase(fit, count)
