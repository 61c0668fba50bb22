"""The teams that the prior is learned on: real sets, small teams cut from them, and simulated people who
slip."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.special import expit

from benchmarks.sets import catalog, read_set
from benchmarks.teams import even_team
from eotdash.votes import Votes
from eotdash.votes.codes import renumbered

CUTS_A_SET, FEWEST_IN_A_CUT = 3, 60
SIMULATED, SIMULATED_TEAMS = "simulated", 80
KIND_OF_SOURCE = {"crowd": "person", "llm": "model", "rules": "rule", SIMULATED: "person"}


@dataclass(frozen=True, eq=False)
class Team:
    votes: Votes
    """With their gold, and each source's kind."""
    kind: str
    family: str
    """Teams from one study. They count as one, and are left out together."""
    whole: bool
    full_gold: bool


def teams(datasets: Path) -> Iterator[Team]:
    for name, about in catalog(datasets).iterrows():
        votes, rng = read_set(datasets / name), np.random.default_rng(list(name.encode()))
        kinds = dict.fromkeys(votes.sources, KIND_OF_SOURCE[about["kind"]])
        team = Team(
            votes.with_roster(votes.roster.with_kinds(kinds)),
            about["kind"],
            about["family"],
            True,
            about["full_gold"],
        )
        yield team
        cut = _half_of_the_rules if team.kind == "rules" else _small_team
        for _ in range(CUTS_A_SET):
            if (part := cut(team.votes, rng)) is not None:
                yield replace(team, votes=part, whole=False)
    rng = np.random.default_rng(0)
    for _ in range(SIMULATED_TEAMS):
        yield Team(slipping_team(rng), SIMULATED, SIMULATED, True, True)


def slipping_team(rng: np.random.Generator) -> Votes:
    """Simulated people, each right at a rate of their own. One team in four is a sparse crowd."""
    classes, is_crowd = int(rng.choice([2, 2, 2, 3, 3, 4, 5, 8])), rng.random() < 0.25
    sources = rng.integers(10, 60) if is_crowd else rng.integers(3, 8)
    health = expit(rng.uniform(-0.4, 2.6) + rng.normal(0, rng.uniform(0.1, 1), sources))
    balance = 0.85 * rng.dirichlet(np.full(classes, rng.choice([0.5, 2, 20]))) + 0.15 / classes
    items, per_item = int(200 * 15 ** rng.random()), int(rng.integers(3, 6)) if is_crowd else None
    accuracy = (1 + (classes - 1) * health) / classes
    return even_team(accuracy, items, classes, per_item, balance, int(rng.integers(2**31))).votes


def _half_of_the_rules(votes: Votes, rng: np.random.Generator) -> Votes | None:
    if len(votes.sources) < 8:
        return None
    return votes.without_sources(list(rng.choice(votes.sources, len(votes.sources) // 2, replace=False)))


def _small_team(votes: Votes, rng: np.random.Generator) -> Votes | None:
    """Three to six sources that work on the same items, with only the items that they share."""
    size, gold = rng.integers(3, 7), votes.known.has_label
    if len(votes.sources) <= size:
        return None
    shape = len(votes.sources), len(votes.items)
    cast = sparse.csr_array((1.0 * gold[votes.item], (votes.source, votes.item)), shape)
    members, appeal = [], cast.sum(axis=1)
    while len(members) < size and appeal.any():
        members.append(rng.choice(len(appeal), p=appeal**2 / (appeal**2).sum()))
        appeal = (cast @ cast[members].sum(axis=0) ** 2) ** 2
        appeal[members] = 0
    team = votes.without_sources([name for code, name in enumerate(votes.sources) if code not in members])
    voters = np.bincount(team.item, minlength=len(team.items))
    if ((voters >= 3) & gold).sum() < FEWEST_IN_A_CUT:
        return None
    shared = voters >= 2
    team, moved = team.select(shared[team.item]), renumbered(shared)
    known = team.known.on_items(moved, int(shared.sum()))
    return replace(team, items=team.items.only(shared), item=moved[team.item], known=known)
