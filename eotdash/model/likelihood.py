"""The NumPyro model, with ν integrated out and y summed over its nodes."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpyro
from jax import Array
from jax.scipy.special import logit

from eotdash.model.priors import paper_costs, pooled_costs, standard
from eotdash.model.problem import Problem
from eotdash.model.responses import response_table
from eotdash.model.weights import Population, learned_population, paper_population
from eotdash.votes import UNKNOWN

_IMPOSSIBLE = -1e30
_RULE_CREDIT = 1.5


class Tables(NamedTuple):
    """What one draw of the latent variables implies."""

    cost: Array
    """(L, d, K)"""
    response: Array
    """(L, G, K) For a one-sided source, the chance that it speaks."""
    population: Population
    silence: Array
    """(L, G) The log probability of not voting, and 0 for a source whose silence says nothing."""
    evidence: Array
    """(L, d, G) What a vote adds to that."""
    joint: Array
    """(patterns, G) The log probability of each pattern's votes together with each node."""


def label_model(problem: Problem) -> Tables:
    if problem.preset == "paper":
        cost, population = paper_costs(problem), paper_population(problem)
        response = response_table(cost, problem)
        log_vote = jnp.log(response[..., : problem.classes])
        log_silent = jnp.log(response[..., problem.classes :]).sum(axis=-1)
    else:
        cost, population = pooled_costs(problem), learned_population(problem)
        response, log_vote, log_silent = _with_one_sided(response_table(cost, problem), population, problem)

    silence = problem.presence[:, None] * log_silent
    evidence = (log_vote - log_silent[..., None]).swapaxes(1, 2)
    # An anchor is worth full trust.
    worth = problem.count * jnp.where(problem.anchor == UNKNOWN, problem.trust, 1)
    numpyro.factor("votes", worth @ jax.nn.logsumexp(_joint(silence, evidence, population, problem), axis=1))

    credited = evidence + _credit(problem)[:, None, None] * problem.nodes.T
    return Tables(
        cost, response, population, silence, credited, _joint(silence, credited, population, problem)
    )


def _credit(problem: Problem) -> Array:
    """Log odds that a rule's vote adds for its class when items are labelled, beyond what the fit learns.

    Someone wrote each rule for a reason, which its few overlaps should not overturn.
    A blanket rule gets least.
    """
    return _RULE_CREDIT * problem.unchecked * jnp.sqrt(1 - problem.coverage)


def _joint(silence: Array, evidence: Array, population: Population, problem: Problem) -> Array:
    nodes = len(problem.nodes)
    given_node = silence.sum(axis=0) + _summed_by_pattern(evidence.reshape(-1, nodes), problem)
    # An anchor is given, not drawn, so it says nothing of the class balance.
    pinned = jnp.where(problem.anchor[:, None] == jnp.arange(nodes), given_node, _IMPOSSIBLE)
    return jnp.where(problem.anchor[:, None] == UNKNOWN, given_node + jnp.log(population.weights), pinned)


def _summed_by_pattern(evidence: Array, problem: Problem) -> Array:
    if problem.table is not None:
        return problem.table @ evidence
    said = evidence[problem.cell] * problem.voice[:, None]
    return jax.ops.segment_sum(said, problem.pattern, len(problem.count), indices_are_sorted=True)


def _with_one_sided(response: Array, population: Population, problem: Problem) -> tuple[Array, Array, Array]:
    """A one-sided source tells us something only by when it speaks.

    Its odds of speaking follow its response for its class, over the square root of how common the item's
    class is. That is halfway between a rule for a rare class being right as often as any other, and its
    beating chance by no more than any other.
    """
    own_class = jax.nn.one_hot(problem.side, problem.classes)[:, None, :]
    one_sided, weights, balance = (problem.side != UNKNOWN)[:, None], population.weights, population.balance
    # Where one class has most of the items, a rule for it must beat that share to be any use.
    boost = 1 + (own_class[:, 0] * jnp.maximum(0, balance / (1.001 - balance) - 1)) @ problem.nodes.T
    rarity = jnp.sqrt(boost / (problem.nodes @ balance))
    pull = jnp.where(one_sided, (response * own_class).sum(axis=-1) * rarity, 1)
    eagerness = logit(problem.coverage) + standard("eagerness", problem)
    log_odds = (eagerness - jnp.log(pull @ weights))[:, None] + jnp.log(pull)
    log_silent = jnp.where(one_sided, -jax.nn.softplus(log_odds), 0)
    log_vote = jnp.where(one_sided[..., None], (log_odds + log_silent)[..., None], jnp.log(response))
    return jnp.where(one_sided[..., None], jnp.exp(log_vote) * own_class, response), log_vote, log_silent
