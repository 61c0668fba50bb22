"""What each latent variable does to the sources and the items, moved one at a time."""

from dataclasses import replace

import jax
import numpy as np
import pytest
from numpyro import handlers

from benchmarks.teams import confused_votes, even_team
from eotdash.model import engine, priors
from eotdash.model.compiling import jit
from eotdash.model.latents import dimension, named
from eotdash.model.weights import learned_population, paper_population
from eotdash.settings import Settings

VOTES = even_team([0.8] * 6, 300, classes=3, balance=[0.6, 0.3, 0.1]).votes
CROWD = engine.prepare(VOTES, Settings()).problem
PAPER = engine.prepare(VOTES, Settings(preset="paper")).problem


def moving(part):
    """`part` of the model with every latent at 0, but for those given as name=(index, value)."""
    compiled = jit(lambda flat, problem: handlers.substitute(part, named(flat, problem))(problem))

    def at(problem=CROWD, **moved):
        flat = np.zeros(dimension(problem), np.float32)
        for name, (index, value) in moved.items():
            named(flat, problem)[name][index] = value
        return jax.device_get(compiled(flat, problem))

    return at


population = moving(learned_population)


def test_skill_and_taste_move_one_source_and_a_mutual_confusion_moves_all_both_ways(monkeypatch):
    monkeypatch.setattr(priors, "costs_for", lambda odds, temperature: odds)
    odds = moving(priors.pooled_costs)
    assert np.einsum("lcc->lc", odds()) == pytest.approx(np.e / (1 + np.e))

    def likeliest_to_rise(**moved):
        change = odds(**moved) / odds()
        return (change > 1.01) & np.isclose(change, change.max(axis=-1, keepdims=True))

    assert np.argwhere(likeliest_to_rise(skill=(2, 1))).tolist() == [[2, row, row] for row in range(3)]
    assert np.argwhere(likeliest_to_rise(taste=((2, 1), 1))).tolist() == [[2, row, 1] for row in range(3)]
    confused = likeliest_to_rise(mutual=((0, 1), 1))
    assert (confused[:, :2] == [[0, 1, 0], [1, 0, 0]]).all()


def test_the_paper_expects_a_right_vote_to_cost_half_of_a_wrong_one():
    site = handlers.trace(handlers.seed(priors.paper_costs, 0)).get_trace(PAPER)["cost"]
    assert np.asarray(site["fn"].mean[0]) == pytest.approx((2 - np.eye(3)) / 5)


def test_a_given_balance_is_met_exactly_however_many_items_are_ambiguous():
    given = np.float32([0.02, 0.18, 0.8])
    found = population(replace(CROWD, given_balance=given), ambiguity=(slice(None), 5))
    assert found.balance == pytest.approx(given, rel=1e-4)
    assert (found.weights > 0).all()


def test_the_paper_s_nodes_have_the_mean_of_a_dirichlet_at_the_given_balance():
    given = np.float32([0.25, 0.3, 0.45])
    # 48 points stand for the simplex, which is good to a few hundredths.
    found = paper_population(replace(PAPER, given_balance=given)).balance
    assert np.asarray(found) == pytest.approx(given, abs=0.03)


def test_rules_and_shared_mistakes_each_hold_the_balance_at_majority_vote_s():
    def moved(problem, unclear):
        found = population(problem, balance=(0, 2), ambiguity=(slice(None), [-5, unclear]))
        return np.abs(found.balance - CROWD.majority_balance).max()

    assert moved(CROWD, unclear=-5) > 0.1
    assert moved(CROWD, unclear=5) < 0.02
    assert moved(replace(CROWD, rule_set=np.float32(1)), unclear=-5) < 0.02


def test_ambiguous_items_are_about_a_quarter_at_most():
    assert population(ambiguity=(slice(None), 9)).weights[3:].sum() == pytest.approx(0.26, abs=0.01)


def test_with_many_classes_the_confused_pair_gets_a_midpoint():
    confusion = 0.9 * np.eye(8) + 0.1 / 8
    confusion[[2, 5]] = confusion[[2, 5]].mean(axis=0)
    prepared = engine.prepare(confused_votes(np.tile(confusion, (5, 1, 1)), 400), Settings())
    assert set(prepared.problem.pairs[0].tolist()) == set(prepared.patterns.class_position[[2, 5]].tolist())


def test_a_rule_set_s_items_are_worth_about_100_and_a_crowd_s_one_each():
    team = even_team([0.8] * 6, 5000).votes
    rules = engine.prepare(team.select(team.label == team.source % 2), Settings()).problem
    assert float(rules.trust * rules.count.sum()) == pytest.approx(100, rel=0.05)
    assert float(CROWD.trust) == 1
