"""Each formula of the model beside the same thing worked out vote by vote."""

from dataclasses import replace

import jax
import numpy as np
import pytest
from scipy.special import logit, logsumexp
from scipy.stats import beta

from benchmarks.teams import even_team
from eotdash.model import engine, summary
from eotdash.model.accuracy import accuracy_draws, slips
from eotdash.model.compiling import jit
from eotdash.model.health import recounted
from eotdash.model.latents import dimension, named, potential, tables
from eotdash.model.likelihood import _summed_by_pattern
from eotdash.model.priors import costs_for
from eotdash.model.responses import response_table
from eotdash.model.tails import Tails
from eotdash.posterior import INTERVAL
from eotdash.settings import Settings, auto_temperature
from eotdash.transport.response import linear_response
from eotdash.votes import UNKNOWN

TEAM = even_team([0.9, 0.8, 0.7, 0.6, 0.8, 0.8], 300, classes=3, per_item=4, balance=[0.6, 0.3, 0.1]).votes
# Two of the six become rules, and a few items are anchored.
VOTES = TEAM.select((TEAM.source < 4) | (TEAM.label == TEAM.source - 3)).with_anchors(
    {TEAM.items[item]: TEAM.classes[TEAM.gold[item]] for item in range(20)}
)


@pytest.fixture(scope="module")
def prepared():
    return engine.prepare(VOTES, Settings())


@jit
def evaluate(flat, problem):
    return potential(flat, problem), tables(flat, problem)


def drawn(problem, seed):
    flat = np.random.default_rng(seed).standard_normal(dimension(problem), np.float32)
    return flat, *jax.device_get(evaluate(flat, problem))


def test_the_density_is_the_prior_times_each_items_sum_over_nodes(prepared):
    problem, patterns = replace(prepared.problem, trust=np.float32(0.3)), prepared.patterns
    flat, energy, found = drawn(problem, 0)

    given_node = np.zeros((len(VOTES.items), len(problem.nodes)))
    for source, position in enumerate(patterns.source_position):
        own = VOTES.source == source
        vote = np.zeros_like(given_node)
        if prepared.side[source] != UNKNOWN:
            vote += np.log1p(-found.response[position].sum(axis=1))
        vote[VOTES.item[own]] = np.log(found.response[position].T[patterns.class_position[VOTES.label[own]]])
        given_node += vote
    free = logsumexp(given_node[20:] + np.log(found.population.weights), axis=1).sum()
    anchored = given_node[np.arange(20), patterns.class_position[VOTES.anchor[:20]]].sum()
    prior = -(flat**2).sum() / 2 - len(flat) * np.log(2 * np.pi) / 2
    assert -energy == pytest.approx(prior + 0.3 * free + anchored, rel=1e-4)


def test_the_matrix_product_sums_the_same_votes_as_the_gather():
    problem = engine.prepare(even_team([0.8] * 8, 100).votes, Settings()).problem
    assert problem.table is not None
    evidence = np.random.default_rng(0).random((16, 4), np.float32)
    gathered = _summed_by_pattern(evidence, replace(problem, table=None))
    assert np.asarray(_summed_by_pattern(evidence, problem)) == pytest.approx(np.asarray(gathered), abs=1e-5)


def test_a_rule_speaks_at_its_coverage_by_its_response_over_the_root_of_the_balance(prepared):
    problem = prepared.problem
    flat, _, found = drawn(problem, 1)
    rule = int(np.argmax(problem.side))
    odds = np.exp(logit(found.response[rule].sum(axis=1)))
    weights, shares = found.population
    eagerness = logit(float(problem.coverage[rule])) + named(flat, problem)["eagerness"][rule]
    assert odds @ weights == pytest.approx(np.exp(eagerness), rel=1e-3)
    chosen = np.asarray(linear_response(found.cost[rule], problem.knobs.temperature))[:, problem.side[rule]]
    assert (weights @ shares)[problem.side[rule]] < 0.5
    ratio = odds[:3] / chosen * np.sqrt(weights @ shares)
    assert ratio == pytest.approx(ratio[0], rel=1e-3)


def test_a_narrow_rule_s_vote_gets_more_credit_than_a_blanket_one_s_for_its_own_class(prepared):
    problem = prepared.problem
    rules = np.flatnonzero(np.asarray(problem.side) != UNKNOWN)
    coverage = np.array(problem.coverage)
    coverage[rules] = 0.19, 0.96
    without, credited = (
        drawn(replace(problem, coverage=coverage, unchecked=np.float32(unchecked)), 3)[2].evidence[
            rules, :, :3
        ]
        for unchecked in (0, 1)
    )
    assert credited - without == pytest.approx(np.multiply.outer([1.35, 0.3], np.eye(3)), abs=1e-4)


def test_copies_share_one_silence(prepared):
    halved = replace(prepared.problem, presence=prepared.problem.presence / 2)
    whole = drawn(prepared.problem, 4)[2].silence
    assert whole.min() < -0.1
    assert drawn(halved, 4)[2].silence == pytest.approx(whole / 2)


def test_the_sampled_route_gives_the_closed_form_at_every_node_where_both_apply(prepared):
    cost = drawn(prepared.problem, 5)[2].cost
    closed, sampled = (
        np.asarray(jit(response_table)(cost, replace(prepared.problem, linear=linear)))
        for linear in (True, False)
    )
    assert sampled == pytest.approx(closed, abs=0.02)


def test_responses_by_class_and_right_votes_are_what_simulated_items_show(prepared):
    problem, rng, items = prepared.problem, np.random.default_rng(0), 40_000
    found = drawn(problem, 6)[2]
    weights, shares = found.population

    def pick(chances):
        return (rng.random((len(chances), 1)) > chances.cumsum(axis=1)[:, :-1]).sum(axis=1)

    node = pick(np.tile(weights, (items, 1)))
    truth, source = pick(shares[node]), prepared.patterns.source_position[0]
    expected = [found.response[source, node[truth == each]].mean(axis=0) for each in range(3)]
    # The rarest class has over 2,000 items, so a standard error is under 0.5 / √2000 = 0.011.
    by_class = summary._by_true_class(found.response, found.population)[source]
    assert by_class == pytest.approx(np.array(expected), abs=0.02)

    soft = rng.dirichlet(np.ones(3), len(problem.count)).astype(np.float32)
    own, patterns = VOTES.source == 0, prepared.patterns
    chance = soft[patterns.pattern_of_item[VOTES.item[own]], patterns.class_position[VOTES.label[own]]]
    right = (rng.random((4000, len(chance))) < chance).sum(axis=1)
    mean, variance = (float(each[source]) for each in jit(summary._right_votes)(soft, problem))
    # A variance from 4,000 draws is good to 2.2%.
    assert (mean, variance) == pytest.approx((right.mean(), right.var()), rel=0.07)


def test_items_on_the_centre_are_shared_out_like_clear_ones(prepared):
    weights, shares = drawn(prepared.problem, 2)[2].population
    assert weights.sum() == pytest.approx(1)
    assert shares[-1] == pytest.approx(weights[:3] / weights[:3].sum(), rel=1e-4)


def test_derived_costs_give_back_the_odds_that_they_came_from():
    odds = np.random.default_rng(0).dirichlet([6, 2, 2, 2], 50).astype(np.float32)
    temperature = auto_temperature(4)
    cost, found = jit(lambda odds: (c := costs_for(odds, temperature), linear_response(c, temperature)))(odds)
    assert np.asarray(cost).sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert np.abs(found - odds).max() < 0.07


def test_a_rules_balanced_accuracy_runs_from_chance_to_1_with_its_precision(prepared):
    problem = replace(prepared.problem, side=np.array([2, 2, 2, UNKNOWN]))
    speaks = np.zeros((4, 3, 3), np.float32)
    # It speaks on its own class alone, on all alike, and never on its own.
    speaks[:3, :, 2] = [[0, 0, 0.4], [0.3, 0.3, 0.3], [0.2, 0.2, 0]]
    speaks[3] = [[0.9, 0.1, 0], [0.2, 0.8, 0], [0.3, 0.3, 0.4]]
    found = summary._balanced_accuracy(speaks, np.array([0.6, 0.3, 0.1]), problem)
    assert np.asarray(found) == pytest.approx([1, 1 / 3, 0, 0.7], abs=1e-5)


def test_with_many_votes_a_recount_is_the_balanced_accuracy_on_the_labels(prepared):
    patterns = prepared.patterns
    truth = np.zeros(len(patterns.count), int)
    truth[patterns.pattern_of_item] = patterns.class_position[TEAM.gold]
    many = replace(patterns, count=patterns.count * 10_000)
    response = np.tile(0.97 * np.eye(3) + 0.01, (6, 1, 1))
    found = recounted(np.full((1, 6), 0.98), response, np.eye(3)[truth], many, ceiling=0.99)

    own = VOTES.source == 2
    label, true = patterns.class_position[VOTES.label[own]], truth[patterns.pattern_of_item[VOTES.item[own]]]
    expected = np.mean([(label[true == each] == each).mean() for each in range(3)])
    assert found[0, patterns.source_position[2]] == pytest.approx(expected, abs=1e-3)


def test_accuracy_on_sure_labels_has_the_spread_of_a_beta_and_unsure_ones_add_theirs():
    cast, right, draws = np.array([2000, 2000]), np.array([1600.0, 1600.0]), 4000
    variance = np.tile([0, 300], (draws, 1))
    found = accuracy_draws(np.tile(right, (draws, 1)), variance, 0, cast, np.random.default_rng(0))
    sure = beta(1600, 400).std()
    # A standard deviation from 4,000 draws is good to 1.1%.
    assert found.std(axis=0) == pytest.approx([sure, np.hypot(sure, 300**0.5 / 2000)], rel=0.04)
    assert found.mean(axis=0) == pytest.approx(0.8, abs=0.002)


def test_one_lucky_vote_is_not_taken_for_skill():
    cast, right = np.array([100] * 9 + [1]), np.array([70.0] * 9 + [1])
    zeros = np.zeros((2000, 10))
    found = accuracy_draws(zeros + right, zeros, zeros, cast, np.random.default_rng(0))
    assert found[:, -1].mean() == pytest.approx(8 / 11, abs=0.03)


def test_ambiguous_items_widen_accuracy_and_midpoints_mostly_downwards(prepared):
    def reach(weights):
        slip = summary._slip(np.arange(1000), np.array(weights), prepared.problem)
        return slip.min(), slip.max()

    assert reach([0.3, 0.3, 0.3, 0, 0, 0, 0.1]) == pytest.approx((-0.05, 0.05), abs=1e-3)
    assert reach([0.3, 0.3, 0.3, 0.1, 0, 0, 0]) == pytest.approx((-0.12, 0.03), abs=1e-3)


def test_a_crowd_slips_together_and_unchecked_rules_each_alone():
    shared, rng = np.linspace(-0.1, 0.1, 1000), np.random.default_rng(0)
    assert (slips(shared, 0, 2, rng) == shared[:, None]).all()
    own = slips(shared, 1, 2, rng) - shared[:, None]
    assert (own.min(), own.max()) == pytest.approx((-0.3, 0.3))
    # A correlation from 1,000 draws has a standard error of 0.032.
    assert abs(np.corrcoef(own.T)[0, 1]) < 0.1


@pytest.mark.parametrize("count", [20, 200, 1000])
def test_the_interval_of_a_cost_is_weibulls(count):
    draws = np.random.default_rng(0).random((count, 3), np.float32)
    expected = np.quantile(draws, INTERVAL, axis=0, method="weibull")
    tails = Tails(count, (3,))
    for draw in draws:
        tails.add(draw)
    assert tails.interval() == pytest.approx(expected, abs=1e-6)
