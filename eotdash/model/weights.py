"""Priors on y: the weight of each node, and the classes of its items."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax import Array

from eotdash.model.priors import standard
from eotdash.model.problem import Problem

# The most that midpoints and the centre may weigh against the hard labels' 1. Left free, they
# grow until they hide the sources' own confusions.
_MOST_BETWEEN, _MOST_UNCLEAR = 0.14, 0.22
# How far the log class balance may move from majority vote's.
_LOOSE, _TIGHT = 0.7, 0.02


class Population(NamedTuple):
    weights: Array
    """(G,)"""
    shares: Array
    """(G, d) The true classes of the items on each node."""

    @property
    def balance(self) -> Array:
        return self.weights @ self.shares


def paper_population(problem: Problem) -> Population:
    """Dirichlet(1), or Dirichlet(d × balance). The hard labels are there for anchors alone."""
    classes = problem.classes
    tilt = jnp.where(problem.given_balance > 0, classes * problem.given_balance - 1, 0)
    soft = jax.nn.softmax(jnp.log(problem.nodes[classes:]) @ tilt)
    return Population(jnp.concatenate([jnp.zeros(classes), soft]) + 1e-30, problem.nodes)


def learned_population(problem: Problem) -> Population:
    """Hard labels by the class balance, then midpoints, then the centre.

    Independent votes on clear items identify the balance. Rules do not, nor do crowds that share
    their mistakes, which shows as weight on the centre. The more of either, the closer the
    balance is held to majority vote's, or it runs away.
    """
    between, unclear = jax.nn.sigmoid(2 * standard("ambiguity", problem) - 2.4)
    freedom = _LOOSE * (_TIGHT / _LOOSE) ** jnp.maximum(jnp.tanh(2 * unclear), problem.rule_set)
    balance = jax.nn.softmax(jnp.log(problem.majority_balance) + freedom * standard("balance", problem))
    given = problem.given_balance > 0
    balance = jnp.where(given, problem.given_balance, balance)

    # Votes on the centre say nothing of the class, so its items are like any others.
    shares = jnp.concatenate([problem.nodes[:-1], balance[None]])
    pair_shares = jax.nn.softmax(standard("pair", problem) + jnp.log(balance[problem.pairs].mean(axis=1)))
    soft = jnp.append(_MOST_BETWEEN * between * pair_shares, _MOST_UNCLEAR * unclear)
    # A rule's few words cannot tell an ambiguous item from a mistake.
    soft *= 1 - 0.9 * problem.rule_set
    # A given balance is met exactly: soft nodes take at most half of a class, and its hard label the rest.
    taken = soft @ shares[problem.classes :]
    shrink = jnp.where(given.all(), jnp.minimum(1, (balance / taken).min() / 2), 1)
    weights = jnp.concatenate([balance - given * shrink * taken, shrink * soft])
    return Population(weights / weights.sum(), shares)
