"""Each formula against an independent route."""

import jax.numpy as jnp
import numpy as np
import pytest
from scipy.special import expit, logsumexp, softmax
from scipy.stats import dirichlet, norm

from benchmarks.teams import even_team
from eotdash.costs import costs_for, health_score, odds_for
from eotdash.model.inference.laplace import laplace
from eotdash.model.inference.target import Curvature, Target
from eotdash.model.inference.variational import variational
from eotdash.model.likelihood import RULE_ITEMS, Observed, log_posterior
from eotdash.model.paper import Paper
from eotdash.model.pooled import Pooled
from eotdash.model.responses import Transport
from eotdash.progress import unwatched
from eotdash.settings import Settings, auto_temperature
from eotdash.tally.sources.profiles import profile
from eotdash.transport.density import Knobs, energy
from eotdash.transport.response import linear_response
from tests.coached import matrix_votes

RNG = np.random.default_rng(0)


def posed(votes, kind=Pooled, settings=Settings()):  # noqa: B008
    profiles = profile(votes)
    prior = kind.of(profiles, settings, Transport.of(settings, len(votes.classes)))
    latent = np.random.default_rng(1).standard_normal(len(prior.start()), np.float32) / 2
    return profiles, prior, jnp.asarray(latent)


@pytest.mark.parametrize("sources", [5, 200], ids=["matrix product", "gather"])
def test_the_density_is_the_prior_times_each_items_sum_over_nodes(sources):
    votes = even_team([0.8] * sources, 200, 3, per_item=3).votes
    profiles, prior, latent = posed(votes)
    observed, (source, label) = Observed.of(profiles), profiles.patterns.order
    assert (observed.table is None) == (sources == 200)
    found, tables = log_posterior(latent, prior, observed)
    response = prior.nodes @ np.asarray(linear_response(prior.costs(latent), auto_temperature(3)))
    joint = np.tile(np.asarray(tables.log_weights, float), (200, 1))
    np.add.at(joint, votes.item, np.log(response[source[votes.source], :, label[votes.label]]))
    expected = logsumexp(joint, axis=1).sum() + (norm.logpdf(latent) - norm.logpdf(0)).sum()
    assert float(found) == pytest.approx(expected, rel=1e-4)


def test_the_papers_prior_is_dirichlet_with_its_jacobian():
    _, prior, latent = posed(even_team([0.8] * 8, 20, 3).votes, Paper, Settings(preset="paper"))

    def expected(point):
        rows = np.asarray(prior.costs(point), float).reshape(-1, 3)
        rows /= rows.sum(axis=1, keepdims=True)
        concentrations = np.tile(2 - np.eye(3), (8, 1))
        return sum(map(dirichlet.logpdf, rows, concentrations)) + np.log(rows).sum()

    change = prior(latent)[0] - prior(-latent)[0]
    assert float(change) == pytest.approx(expected(latent) - expected(-latent), abs=1e-3)


@pytest.mark.parametrize("classes", [2, 3, 5])
def test_a_tight_coupling_mixes_the_hard_responses(classes):
    """Against Eq. 2 integrated by brute force. The closed form is an approximation, good to 0.09."""
    temperature, y = auto_temperature(classes), np.array([0.5, 0.5], np.float32)
    odds = softmax(np.eye(classes) * (1 + np.log(classes - 1)) + 0.6 * RNG.normal(size=(classes, classes)), 1)
    cost = costs_for(odds, temperature).astype(np.float32)
    nu = RNG.dirichlet(np.ones(classes), 100_000).T.astype(np.float32)
    exact = nu @ softmax(-np.asarray(energy(y, nu, cost[:2], Knobs(temperature, 0.0, temperature)), float))
    midpoint = np.r_[y, np.zeros(classes - 2)][None]
    found = Transport.of(Settings(), classes).response(cost[None], midpoint, np.array([[0, 1]]))
    assert np.abs(found[0, 0] - exact).max() < 0.09


def test_the_sampled_route_gives_the_closed_form_where_both_apply():
    _, prior, latent = posed(even_team([0.8] * 8, 50, 3).votes, settings=Settings(lam=100.0))
    closed, arguments = (
        prior.transport,
        (prior.costs(latent), jnp.asarray(prior.nodes), jnp.asarray(prior.pairs)),
    )
    sampled = Transport(closed.knobs, 3, tight=False, sampled=True)
    np.testing.assert_allclose(sampled.response(*arguments), closed.response(*arguments), atol=0.02)


def test_derived_costs_give_back_the_odds_that_they_came_from():
    odds, temperature = softmax(2 * np.eye(4) + RNG.normal(size=(4, 4)) / 2, 1), auto_temperature(4)
    cost = costs_for(odds, temperature)
    np.testing.assert_allclose(odds_for(cost, temperature), odds, atol=0.01)
    np.testing.assert_allclose(linear_response(cost, temperature), odds, atol=0.09)


def test_eq_3_by_hand_leaves_out_the_abstain_column():
    assert health_score(np.array([[0.1, 0.5, 0.4], [0.3, 0.2, 0.5]])) == pytest.approx((0.4 + 0.1) / 2)


def test_rules_are_tempered_only_where_nobody_else_checks_them():
    rules = np.where(RNG.random((600, 10)) < 0.2, np.arange(10) % 2, -1)
    judges = np.where(np.arange(600)[:, None] < 200, RNG.integers(2, size=(600, 3)), -1)
    profiles, prior, latent = posed(matrix_votes(np.hstack([rules, judges])))
    patterns = profiles.patterns
    worth = (Observed.of(profiles).worth[: len(patterns.count)] / patterns.count)[patterns.of_item]
    assert (worth[:200] == 1).all()
    assert worth[200:].sum() == pytest.approx(RULE_ITEMS, rel=0.15)
    tables = prior(0 * latent)[1]
    speaks = expit(tables.evidence[patterns.order.source[:10], 0]) @ np.exp(tables.log_weights)
    np.testing.assert_allclose(speaks, (rules >= 0).mean(axis=0), atol=0.06)


def gaussian(point, mean, spread):
    return -(((point - mean) / spread) ** 2).sum() / 2, None


@pytest.mark.parametrize("method", ["laplace", "variational"])
def test_inference_takes_any_log_density(method):
    mean, spread = np.array([2.0, -1.0], np.float32), np.array([0.2, 1.5], np.float32)
    target, rng = Target(gaussian, (mean, spread), np.zeros(2)), np.random.default_rng(0)
    if method == "laplace":
        found = laplace(target, Curvature(spread**-2, lambda mode, noise: spread * noise), rng, unwatched)
    else:
        found = variational(target, lambda before, after: 0, rng, unwatched)
    draws = found.draw(4000)
    np.testing.assert_allclose(draws.mean(axis=0), mean, atol=0.05)
    np.testing.assert_allclose(draws.std(axis=0), spread, rtol=0.2)
