"""The teams that the prior is learned on: real sets, small teams cut from them, and simulated people who
slip."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit

from benchmarks.sets import catalog, item_columns, only_items, read_set, slice_names, with_confidence
from benchmarks.teams import even_team
from eotdash.votes import Votes

CUTS_A_SET, FEWEST_IN_A_CUT = 3, 60
WITHHELD = 0.25
"""Of the items with text, so many lose their votes in one team."""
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
    slices: np.ndarray | None = None
    """For totals, each item's slice."""


def teams(datasets: Path) -> Iterator[Team]:
    """Those with votes and nothing more."""
    for name, team in _whole_sets(datasets):
        yield from _with_cuts(team, np.random.default_rng(list(name.encode())))
    rng = np.random.default_rng(0)
    for _ in range(SIMULATED_TEAMS):
        yield Team(slipping_team(rng), SIMULATED, SIMULATED, True, True)


def teams_with_more(datasets: Path) -> Iterator[Team]:
    """Those with confidences or text."""
    for name, team in _whole_sets(datasets):
        rng, columns = np.random.default_rng(list(name.encode())), item_columns(team.votes, datasets / name)
        if (votes := with_confidence(team.votes, datasets / name)) is not None:
            yield from _with_cuts(replace(team, votes=votes), rng)
        if "text" in columns:
            votes = team.votes.with_columns(columns[["text"]])
            yield from _with_cuts(replace(team, votes=votes), rng)
            withheld = rng.random(len(votes.items)) < WITHHELD
            yield replace(team, votes=votes.select(~withheld[votes.item]), whole=False)
    rng = np.random.default_rng(2)
    for _ in range(SIMULATED_TEAMS // 4):
        yield Team(_surer_when_right(slipping_team(rng), rng), SIMULATED, SIMULATED, True, True)


def teams_for_totals(datasets: Path) -> Iterator[Team]:
    """Every set in one piece, and then by each column that slices it. Each comes with a lone source too."""
    for name, team in _whole_sets(datasets):
        rng, columns = np.random.default_rng(list(name.encode())), item_columns(team.votes, datasets / name)
        ways = [
            np.zeros(len(columns), int),
            *(pd.factorize(columns[each])[0] for each in slice_names(columns)),
        ]
        for slices in ways if team.full_gold or len(ways) > 1 else ():
            yield replace(team, slices=slices)
            if team.kind != "rules" and (alone := _few_sources(team.votes, 1, rng)) is not None:
                kept = pd.Index(team.votes.items.names).get_indexer(alone.items.names)
                yield replace(team, votes=alone, whole=False, slices=slices[kept])
    rng = np.random.default_rng(1)
    for _ in range(SIMULATED_TEAMS // 4):
        votes = slipping_team(rng)
        yield Team(votes, SIMULATED, SIMULATED, True, True, np.zeros(len(votes.items), int))


def _whole_sets(datasets: Path) -> Iterator[tuple[str, Team]]:
    for name, about in catalog(datasets).iterrows():
        votes = read_set(datasets / name)
        roster = votes.roster.with_kinds(dict.fromkeys(votes.sources, KIND_OF_SOURCE[about["kind"]]))
        yield name, Team(votes.with_roster(roster), about["kind"], about["family"], True, about["full_gold"])


def _with_cuts(team: Team, rng: np.random.Generator) -> Iterator[Team]:
    yield team
    if team.kind == "rules":
        cuts = [_half_of_the_rules(team.votes, rng) for _ in range(CUTS_A_SET)]
    else:
        sizes = [*rng.integers(3, 7, CUTS_A_SET), rng.choice([1, 1, 2])]
        cuts = [_few_sources(team.votes, size, rng) for size in sizes]
    yield from (replace(team, votes=cut, whole=False) for cut in cuts if cut is not None)


def slipping_team(rng: np.random.Generator) -> Votes:
    """Simulated people, each right at a rate of their own. One team in four is a sparse crowd."""
    classes, is_crowd = int(rng.choice([2, 2, 2, 3, 3, 4, 5, 8])), rng.random() < 0.25
    sources = rng.integers(10, 60) if is_crowd else rng.integers(3, 8)
    health = expit(rng.uniform(-0.4, 2.6) + rng.normal(0, rng.uniform(0.1, 1), sources))
    balance = 0.85 * rng.dirichlet(np.full(classes, rng.choice([0.5, 2, 20]))) + 0.15 / classes
    items, per_item = int(200 * 15 ** rng.random()), int(rng.integers(3, 6)) if is_crowd else None
    accuracy = (1 + (classes - 1) * health) / classes
    return even_team(accuracy, items, classes, per_item, balance, int(rng.integers(2**31))).votes


def _surer_when_right(votes: Votes, rng: np.random.Generator) -> Votes:
    """With confidences, which tell right from wrong votes anywhere from not at all to well."""
    right = votes.label == votes.known.labels[votes.item]
    return replace(votes, confidence=expit(rng.normal(rng.uniform(0, 1.5) * right)))


def _half_of_the_rules(votes: Votes, rng: np.random.Generator) -> Votes | None:
    if len(votes.sources) < 8:
        return None
    return votes.without_sources(list(rng.choice(votes.sources, len(votes.sources) // 2, replace=False)))


def _few_sources(votes: Votes, size: int, rng: np.random.Generator) -> Votes | None:
    """So many sources that work on the same items, with only the items that they share."""
    gold = votes.known.has_label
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
    if ((voters >= min(size, 3)) & gold).sum() < FEWEST_IN_A_CUT:
        return None
    return only_items(team, voters >= min(size, 2))
