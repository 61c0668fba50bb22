from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from eotdash.analysis.labels.new_labels import label_new_votes
from eotdash.analysis.plans.kinds import Ask, AskAny, Cascade, Today, Weigh
from eotdash.analysis.plans.offers import offers_at
from eotdash.analysis.plans.trial import Trial
from eotdash.errors import InputError
from eotdash.reports import plans as sentences
from eotdash.reports.plans import plan_table
from eotdash.votes import Origin
from tests.changing import changed
from tests.shopping import PANEL, PRICES, crowd_skills, slips

FRAME, TRUTH = slips(PANEL)
FIGURES = ["price", "accuracy", "suggested"]


def knowing(items, origin=Origin.DRAWN, truth=TRUTH):
    return lambda votes: votes.with_anchors(truth[items].to_dict(), origin)


def with_gold(truth):
    return lambda votes: votes.with_gold(truth.to_dict())


def true_accuracy(offers, row, truth=TRUTH):
    return (offers.labels(row)[truth.index] == truth).mean()


@pytest.fixture(scope="module")
def fit(fitted):
    return fitted(FRAME, PANEL, knowing(TRUTH.index[:100]))


@pytest.fixture(scope="module")
def offers(fit):
    return offers_at(fit, PRICES)


def never_asked(offers, row):
    return list(offers.whom_to_keep(row).query("not kept")["source"])


def test_a_cascade_is_suggested_that_matches_the_best_source_for_less(offers):
    row = offers.suggested(tolerance=0.03)
    assert isinstance(offers.plans[row], Cascade)
    assert offers.price[row] < 0.8 * PRICES["large"]
    assert true_accuracy(offers, row) > PANEL["large"] - 0.02


def test_every_source_is_offered_alone_at_its_own_price(offers):
    table = plan_table(offers).set_index("plan")
    assert table["price"].is_monotonic_increasing
    for source, price in PRICES.items():
        assert table.loc[f"{source} alone", "price"] == pytest.approx(price)
    assert offers.price[offers.today] == pytest.approx(sum(PRICES.values()))


def test_the_intervals_hold_on_the_items_that_were_not_known(offers):
    table = plan_table(offers)
    true = pd.Series([true_accuracy(offers, row, TRUTH[100:]) for row in table.index])
    assert true.between(table["accuracy_low"], table["accuracy_high"]).mean() >= 0.85
    assert (table["accuracy_high"] - table["accuracy_low"]).max() < 0.16


@pytest.mark.parametrize("tolerance", [0, 0.01, 0.05, 0.3])
def test_the_suggestion_is_the_cheapest_within_the_tolerance(offers, tolerance):
    table = plan_table(offers, tolerance)
    near = table[table["accuracy"] >= table["accuracy"].max() - tolerance]
    assert list(table.loc[table["suggested"], "price"]) == [near["price"].min()]


def test_with_gold_on_every_item_no_plan_reads_above_its_count(fitted):
    offers = offers_at(fitted(FRAME, PANEL, with_gold(TRUTH)), PRICES)
    shortfall = [true_accuracy(offers, row) for row in range(len(offers.plans))] - offers.accuracy.value
    assert shortfall.min() > -1e-6
    assert shortfall.max() < 0.02
    assert shortfall[offers.today] == pytest.approx(0, abs=1e-6)


def test_the_luckiest_of_equal_sources_is_not_flattered(fitted):
    skills, counted, said = {f"gpt {number}": 0.7 for number in range(16)}, [], []
    for seed in range(6):
        frame, truth = slips(skills, 200, seed=seed)
        offers = offers_at(fitted(frame, skills, with_gold(truth)))
        counted.append(true_accuracy(offers, 0, truth))
        said.append(offers.accuracy.value[0])
    # The best of 16 has a standard deviation of 0.018, so the mean of six has 0.007.
    assert np.mean(counted) > 0.74
    assert np.mean(said) == pytest.approx(0.7, abs=0.02)


def test_the_order_of_the_rows_changes_no_plan(fitted, offers):
    shuffled = FRAME.sample(frac=1, random_state=0)
    other = offers_at(fitted(shuffled, PANEL, knowing(TRUTH.index[:100])), PRICES)
    pd.testing.assert_frame_equal(
        plan_table(other)[["plan", *FIGURES]], plan_table(offers)[["plan", *FIGURES]], atol=1e-5
    )
    assert other.labels(other.suggested()).sort_index().equals(offers.labels(offers.suggested()).sort_index())


def test_a_rename_changes_no_figure(fit, offers):
    new = {name: f"{9 - place}" for place, name in enumerate(PANEL)}
    renamed = replace(fit, votes=fit.votes.with_roster(fit.votes.roster.renamed(new)))
    other = offers_at(renamed, {new[name]: price for name, price in PRICES.items()})
    pd.testing.assert_frame_equal(
        plan_table(other).drop(columns="plan"), plan_table(offers).drop(columns="plan")
    )


@pytest.mark.parametrize("factor", [1e-7, 1 / 3, 1e6])
def test_the_currency_changes_only_the_prices(fit, offers, factor):
    other = plan_table(offers_at(fit, {name: factor * price for name, price in PRICES.items()}))
    pd.testing.assert_frame_equal(other.assign(price=other["price"] / factor), plan_table(offers))


def test_the_scale_of_the_confidences_changes_no_figure(fitted, offers):
    stretched = FRAME.assign(confidence=np.exp(FRAME["confidence"]) * 100)
    other = offers_at(fitted(stretched, PANEL, knowing(TRUTH.index[:100])), PRICES)
    pd.testing.assert_frame_equal(plan_table(other), plan_table(offers))


def test_a_useless_source_makes_the_suggestion_no_worse(fitted, offers):
    noise = FRAME[FRAME["source"] == "poor"].assign(source="dice")
    noise["label"] = np.random.default_rng(1).choice(list("abc"), len(noise))
    fit = fitted(pd.concat([FRAME, noise]), PANEL | {"dice": 0}, knowing(TRUTH.index[:100]))
    other = offers_at(fit, PRICES | {"dice": 0.002})
    assert "dice" in never_asked(other, other.suggested())
    assert other.price[other.suggested()] <= offers.price[offers.suggested()] + 1e-12
    assert true_accuracy(other, other.suggested()) >= true_accuracy(offers, offers.suggested()) - 0.015


def test_a_list_of_one_sources_mistakes_does_not_count_against_it(fitted):
    own = FRAME[FRAME["source"] == "medium"].set_index("item")["label"]
    mistakes = TRUTH.index[own[TRUTH.index] != TRUTH][:30]
    before, after = (
        plan_table(offers_at(fitted(FRAME, PANEL, change), PRICES)).set_index("plan")["accuracy"]
        for change in (knowing([]), knowing(mistakes, Origin.PICKED))
    )
    lead = [each["medium alone"] - each["poor alone"] for each in (before, after)]
    assert lead[1] == pytest.approx(lead[0], abs=0.03)


def test_corrections_do_not_count_against_the_consensus(fitted):
    skills = dict.fromkeys(["one", "two", "three"], 0.7)
    frame, truth = slips(skills)
    blind = offers_at(fitted(frame, skills))
    wrong = truth.index[blind.labels(blind.today)[truth.index] != truth][:40]
    corrected = fitted(frame, skills, knowing(wrong, Origin.FILE, truth))
    told = offers_at(corrected)
    # Counted as they are, 40 of 400 items would take off about 6 points.
    assert told.accuracy.value[told.today] == pytest.approx(blind.accuracy.value[blind.today], abs=0.025)
    assert corrected.pruner.outcome(["one"]).gain is None


def test_a_crowd_is_told_whom_to_keep_and_how_many_votes_to_buy(fitted):
    skills = crowd_skills()
    frame, truth = slips(skills, votes_an_item=9)
    offers = offers_at(fitted(frame, skills, knowing(truth.index[:100], truth=truth)))
    row = offers.suggested()
    assert offers.share_of_today(row) < 0.6
    assert true_accuracy(offers, row, truth) > true_accuracy(offers, offers.today, truth) - 0.02
    assert len({name for name in never_asked(offers, row) if skills[name] < 0.5}) >= 3
    assert not any(isinstance(plan, Ask) for plan in offers.plans)
    fixed = {plan.most for plan in offers.plans if isinstance(plan, AskAny) and plan.lead is None}
    assert len(fixed) > 1


def test_a_reference_is_never_asked_and_needs_no_price(fitted):
    fit = fitted(FRAME, PANEL, lambda votes: changed(votes, reference=["large"]))
    offers = offers_at(fit, {name: price for name, price in PRICES.items() if name != "large"})
    table = plan_table(offers).set_index("plan")
    assert not table.index.str.contains("large").any()
    wide = FRAME.pivot(index="item", columns="source", values="label")
    assert table.loc["other alone", "accuracy"] == pytest.approx(
        (wide["other"] == wide["large"]).mean(), abs=0.01
    )


def test_a_scale_is_compared_in_grades(fitted):
    fit = fitted(FRAME, PANEL, lambda votes: changed(with_gold(TRUTH)(votes), ordered=True))
    offers = offers_at(fit)
    today = plan_table(offers).iloc[offers.today]
    off = (offers.labels(offers.today)[TRUTH.index].map(ord) - TRUTH.map(ord)).abs()
    assert (today["accuracy"], today["error"]) == pytest.approx(((off == 0).mean(), off.mean()), abs=1e-5)
    assert today["error_low"] < today["error"] < today["error_high"]


def test_a_single_source_has_only_todays_plan(fitted):
    offers = offers_at(fitted(FRAME[FRAME["source"] == "large"], PANEL))
    assert [type(plan) for plan in offers.plans] == [Today]
    assert "nothing to drop" in str(sentences.headline(offers))


@pytest.mark.parametrize("rows", [["ab"], ["a.", ".b"], ["aaa", "aaa"], ["ab.", "...", ".ba"]])
def test_a_handful_of_votes_gets_a_table(votes_of, fit_of, rows):
    offers = offers_at(fit_of(votes_of(rows), preset="default"))
    table = plan_table(offers)
    assert table.notna().all(axis=None)
    assert table["suggested"].sum() == 1
    assert offers.labels(0).index.tolist() == [f"i{item}" for item in range(len(rows))]


def test_free_votes_get_the_best_plan(fit):
    table = plan_table(offers_at(fit, dict.fromkeys(PANEL, 0)))
    assert table.loc[table["suggested"], "accuracy"].item() == table["accuracy"].max()


@pytest.mark.parametrize(
    ("price", "cause"), [(None, "no price for"), (-1, "negative"), ("soon", "can't be read")]
)
def test_a_bad_price_is_refused_by_its_sources_name(fit, price, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        offers_at(fit, PRICES | {"medium": price})
    assert "'medium'" in str(refusal.value)


def test_prices_for_only_some_are_refused_too(fit):
    partly = replace(fit, votes=fit.votes.with_roster(fit.votes.roster.with_prices({"small": 1})))
    with pytest.raises(InputError, match=r"no price for .*'large'"):
        offers_at(partly)


def test_votes_alone_send_a_panel_to_check(fitted):
    fit = fitted(FRAME, PANEL, lambda votes: changed(votes, kinds=dict.fromkeys(PANEL, "model")))
    said = " ".join(map(str, sentences.finding(offers_at(fit))))
    assert "The votes alone can't separate the plans. Label 50 to 100 random items on Check." in said


def test_a_plain_team_calls_for_no_plan(fitted):
    skills = {"Ann": 0.85, "Bo": 0.8, "Cy": 0.7}
    fit = fitted(slips(skills)[0], skills)
    assert not sentences.calls_for_plans(fit)


@pytest.mark.parametrize("reference", [[], ["medium"]])
def test_a_models_plan_gives_what_predict_gives(fitted, reference):
    fit = fitted(FRAME, PANEL, lambda votes: changed(votes, reference=reference))
    trial, asked = Trial.of(fit), ["small", "other", "poor"]
    plan = Weigh(Ask(tuple(trial.votes.sources.index(name) for name in asked)))
    predicted = label_new_votes(fit, fit.votes.without_sources(set(PANEL) - set(asked))).soft_labels
    assert list(plan.run(trial).labels) == list(predicted.argmax(axis=1)[trial.item])
