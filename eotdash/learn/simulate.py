"""The generative model run forward: y, then ν from the normalised Eq. 2, then the vote."""

import string
from dataclasses import dataclass

import numpy as np
import pandas as pd

from eotdash.arrays import Codes, Floats
from eotdash.errors import InputError
from eotdash.learn.sampling import draw_nu
from eotdash.progress import Progress, unwatched
from eotdash.settings import INDEPENDENT_LAM, Settings
from eotdash.transport.density import Knobs
from eotdash.votes import UNKNOWN, Votes

ROLES = ("good", "bad", "guessing", "copying")


@dataclass(frozen=True)
class Team:
    """Who votes, on what, and under which T, ψ and λ."""

    good: int = 0
    bad: int = 0
    """Each is a good source that takes every class for the next one."""
    guessing: int = 0
    copying: int = 0
    """Each repeats the first bad source, or else the first guessing one, or else the first good one."""
    items: int = 1000
    classes: int = 2
    abstain: float = 0.0
    """The chance that a source skips an item, whatever its class."""
    soft: bool = False
    """Whether y is drawn from Dirichlet(1). Gold is then the class that y leans to."""
    temperature: float | None = None
    """None is the T that a fit would choose."""
    psi: float = 0.0
    lam: float = INDEPENDENT_LAM

    def __post_init__(self) -> None:
        if min(self.good, self.bad, self.guessing, self.copying) < 0:
            raise InputError("A team can't have a negative number of sources.")
        if self.good + self.bad + self.guessing < 1:
            raise InputError("A team needs at least one good, bad or guessing source.")
        if self.items < 1 or not 2 <= self.classes <= len(string.ascii_uppercase):
            raise InputError("A simulation needs at least one item, and from 2 to 26 classes.")
        if not 0 <= self.abstain < 1:
            raise InputError(f"The chance of abstaining must be at least 0 and below 1, not {self.abstain}.")
        Settings(temperature=self.temperature, psi=self.psi, lam=self.lam)

    @property
    def resolved_temperature(self) -> float:
        return Settings(temperature=self.temperature).temperature_for(self.classes)


@dataclass(frozen=True, eq=False)
class Simulation:
    votes: Votes
    """The votes, with gold for every item."""
    costs: Floats
    """(L, d, d) The true cost matrices."""
    roles: tuple[str, ...]


def paper_team() -> Team:
    """Section 5.1. The paper states no T: this one gives majority vote about the accuracy that it reports."""
    return Team(good=8, bad=4, items=1000, classes=2, temperature=0.25)


def simulate(team: Team, seed: int = 0, progress: Progress = unwatched) -> Simulation:
    rng = np.random.default_rng(seed)
    if team.soft:
        y = rng.dirichlet(np.ones(team.classes), team.items)
    else:
        y = np.eye(team.classes)[rng.integers(team.classes, size=team.items)]

    roles = [role for role in ROLES for _ in range(getattr(team, role))]
    knobs = Knobs(team.resolved_temperature, team.psi, team.lam)
    costs: list[Floats] = []
    labels: list[Codes] = []
    for source, role in enumerate(roles):
        progress(source / len(roles), "Simulating votes")
        if role == "copying":
            copied = team.good if team.bad or team.guessing else 0
            costs.append(costs[copied])
            labels.append(labels[copied])
        else:
            # A stream for each source, so that it stays the same source when the team or the knobs change.
            rng = np.random.default_rng([seed, 1 + ROLES.index(role), source - roles.index(role)])
            costs.append(draw_cost(role, team.classes, rng))
            cast = draw_votes(y, costs[-1], knobs, rng)
            labels.append(np.where(rng.random(team.items) < team.abstain, UNKNOWN, cast))
    return Simulation(_as_votes(np.array(labels).T, y, roles), np.array(costs), tuple(roles))


def draw_cost(role: str, classes: int, rng: np.random.Generator) -> Floats:
    """The paper's with two classes: α from 0 to 0.2 on a good diagonal, and 0.8 to 1 on a bad one."""
    if role == "guessing":
        return np.full((classes, classes), 1 / classes)
    right = rng.uniform(0, 0.4) / classes
    good = np.where(np.eye(classes, dtype=bool), right, (1 - right) / (classes - 1))
    return good if role == "good" else np.roll(good, 1, axis=1)


def draw_votes(y: Floats, cost: Floats, knobs: Knobs, rng: np.random.Generator) -> Codes:
    """One source's vote on each item: a draw from Categorical(ν)."""
    edges = draw_nu(y, cost, knobs, rng).cumsum(axis=1)[:, :-1]
    return (rng.random((len(y), 1)) >= edges).sum(axis=1).astype(np.int32)


def _as_votes(labels: Codes, y: Floats, roles: list[str]) -> Votes:
    items = np.array([f"item {number}" for number in range(1, len(y) + 1)])
    sources = np.array([f"{role} {roles[: at + 1].count(role)}" for at, role in enumerate(roles)])
    classes = np.array(list(string.ascii_uppercase[: y.shape[1]]))
    item, source = np.nonzero(labels != UNKNOWN)
    frame = pd.DataFrame(
        {"item": items[item], "source": sources[source], "label": classes[labels[item, source]]}
    )
    votes = Votes.from_frame(frame, items.tolist(), sources.tolist(), classes.tolist())
    return votes.with_gold(dict(zip(votes.items.names, classes[y.argmax(axis=1)].tolist(), strict=True)))
