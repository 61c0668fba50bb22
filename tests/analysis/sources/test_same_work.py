"""Sound teams under each way of sharing out work, and known labels that were picked. The fits are real."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.fairness import accusations, judged
from benchmarks.sharing import WAYS, shared_out
from eotdash.examples.habits import leaning, sound
from eotdash.reports import headlines
from eotdash.settings import Settings
from eotdash.tally.same_items import LEVEL_VOTES, SameItems
from eotdash.tally.sources.tie_breaks import tie_breaks
from eotdash.votes import Origin
from eotdash.workspace.fitting import fit_votes
from tests.coached import matrix_votes, voting

pytestmark = pytest.mark.slow


def fitted(way, seed=0, fault=None):
    return fit_votes(shared_out(WAYS[way], seed, fault), Settings())


def test_the_battery_accuses_few_and_finds_most():
    sources = judged([name for name, way in WAYS.items() if way.items <= 1800], range(2))
    is_sound = sources["role"] == "sound"
    assert sources[is_sound]["accused"].mean() <= 0.005
    assert sources[is_sound].groupby("way")["accused"].sum().max() <= 1
    assert sources[~is_sound]["accused"].mean() >= 0.9


def test_the_one_on_the_hard_items_ranks_with_its_equals_and_the_page_says_why():
    fits = [fitted("one on the hard items", seed) for seed in range(6)]
    gaps = [fit.sources["health"][0] - fit.sources["health"][1:].mean() for fit in fits]
    assert np.mean(gaps) == pytest.approx(0, abs=3 * 0.04 / np.sqrt(6))
    for fit in fits:
        assert list(fit.sources["work"]) == ["harder items", "", "", "", ""]
        assert fit.sources["accuracy"][0] < 0.75 < fit.sources["accuracy"][1:].min()
        assert str(headlines.uneven_work(fit)).startswith("'source 000' had harder items.")


def test_hard_items_excuse_no_guesser():
    votes = shared_out(WAYS["one on the hard items"], 0)
    guesses = np.random.default_rng(0).integers(2, size=len(votes), dtype=np.int32)
    fit = fit_votes(replace(votes, label=np.where(votes.source == 0, guesses, votes.label)), Settings())
    assert accusations(fit)["source 000"] == ["guesses", "weaker"]
    assert fit.sources["health"][0] == pytest.approx(0, abs=0.15)


@pytest.mark.parametrize("way", ["everyone on everything", "random overlap"])
def test_on_even_work_health_is_that_of_a_sources_own_votes(way):
    fit = fitted(way)
    assert "work" not in fit.sources
    np.testing.assert_array_equal(fit.figures.health.value, fit.figures._near.health().value)


def test_a_tie_breaker_is_named_and_has_no_rank_until_labels_are_known():
    fit = fitted("a tie-breaker")
    assert list(fit.sources["flags"]) == ["breaks ties", "", ""]
    assert fit.sources["rank"].isna().tolist() == [True, False, False]
    # The items on which the two agreed count too.
    checks = fit.review.checks
    assert checks.matched[checks.rows[1]].sum() / checks.total[1] == pytest.approx(0.85, abs=0.04)
    known = fitted("a tie-breaker, with known labels")
    assert (known.sources["rank"][0], known.ranking.weaker) == (2, ())


@pytest.mark.parametrize("name", WAYS)
def test_third_votes_are_seen_only_where_they_are_called_for(name):
    found = tie_breaks(shared_out(WAYS[name], 0))
    assert found.agreed.any() == ("tie-breaker" in name or "third vote" in name)
    assert np.flatnonzero(found.breakers).tolist() == ([0] if "tie-breaker" in name else [])


def test_the_leads_are_those_of_least_squares():
    rng = np.random.default_rng(0)
    item, source = np.nonzero(rng.random((60, 7)) < 0.5)
    values, weight = rng.normal(size=len(item)), rng.uniform(0.5, 2, len(item))
    design = np.c_[np.eye(7)[source], np.eye(60)[item]] * np.sqrt(weight)[:, None]
    ridge = np.sqrt(LEVEL_VOTES) * np.eye(7, 67)
    exact = np.linalg.lstsq(np.r_[design, ridge], np.r_[values * np.sqrt(weight), np.zeros(7)])[0][:7]
    assert SameItems(item, source, weight, (7, 60)).leads(values) == pytest.approx(exact)


@pytest.mark.parametrize("origin", [Origin.FILE, Origin.PICKED, Origin.CHOSEN])
def test_picked_labels_neither_accuse_nor_clear_nor_flatter(origin):
    truth, table = voting([leaning(sound(3, 0.85), 0, 0.45), *[sound(3, 0.85)] * 4], 300)
    fit = fit_votes(matrix_votes(table), Settings())
    right = table == truth[:, None]
    lists = {
        1: np.flatnonzero(~right[:, 1]),
        0: np.flatnonzero(right[:, 0])[:60],
        2: np.flatnonzero(right[:, 2])[:60],
    }
    for source, items in lists.items():
        known = fit.votes.known.plus(items, truth[items], teaches=True, origin=origin)
        told = replace(fit, votes=fit.votes.with_known(known))
        assert (
            accusations(told)
            == accusations(fit)
            == {"0": ["over-uses", "weaker"]} | {name: [] for name in "1234"}
        )
        assert told.sources["accuracy"][source] == pytest.approx(fit.sources["accuracy"][source], abs=0.02)
        np.testing.assert_array_equal(told.review.checks.table, fit.review.checks.table)
