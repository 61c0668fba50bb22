"""What one of T, ψ and λ does on these votes: a fit at each of several values, side by side."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from pandas.util import hash_array
from scipy.special import softmax

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.arrays import Codes, Floats, Mask
from eotdash.calibration.consensus import Consensus
from eotdash.errors import InputError
from eotdash.settings import Settings, auto_temperature
from eotdash.tally.sources.profiles import only_class
from eotdash.transport import ranges
from eotdash.votes import UNKNOWN, Votes

Knob = Literal["temperature", "psi", "lam"]
SYMBOLS: dict[Knob, str] = {"temperature": "T", "psi": "ψ", "lam": "λ"}
HELD_OUT = 5
"""One vote in so many is hidden from the fits, to score them by."""
FEWEST_HELD_OUT = 20
"""With fewer, the best value would be the luckiest."""
WORTHWHILE, FEW_LABELS = 0.01, 0.01
"""A smaller gain in the log probability of a vote is none, and so is a change to fewer of the labels."""


def value_of(settings: Settings, knob: Knob, columns: int) -> float:
    """The knob's value as a number, where the settings may say auto."""
    values = {
        "temperature": settings.temperature_for(columns),
        "psi": settings.psi,
        "lam": settings.lam_for(columns),
    }
    return values[knob]


def candidates(settings: Settings, knob: Knob, columns: int) -> list[Settings]:
    """The settings to try: values across the knob's range, its default, and the value in use."""
    if knob not in SYMBOLS:
        raise InputError(f"The knob must be one of {', '.join(SYMBOLS)}, not {knob!r}.")
    values = {
        "temperature": auto_temperature(columns) * np.array([0.1, 3, 10, 30, 100]),
        "psi": ranges.psi_range(columns)[1] * np.array([0.25, 0.5, 0.7, 0.8, 0.9]),
        "lam": np.r_[
            settings.temperature_for(columns) * np.array([1, 10, 100]), ranges.lam_range(columns)[1]
        ],
    }
    tried = [
        *(float(f"{value:.2g}") for value in values[knob]),
        getattr(Settings(), knob),
        getattr(settings, knob),
    ]
    every = (Settings.from_json(settings.to_json() | {knob: value}) for value in tried)
    # Of two that read the same, the later stays: the default, or the one in use.
    by_value = {f"{value_of(each, knob, columns):.2g}": each for each in every}
    return sorted(by_value.values(), key=lambda each: value_of(each, knob, columns))


def held_out(votes: Votes, seed: int) -> Mask:
    """The votes to hide. They are drawn by name, so that the file's order plays no part."""
    item = hash_array(np.array(votes.items.names, object), categorize=False)
    source = hash_array(np.array(votes.sources, object), categorize=False)
    lot = hash_array(item[votes.item] + np.uint64(3) * source[votes.source] + np.uint64(seed))
    # The vote of a source with only one class is no news, so it stays in.
    varies = only_class(votes) == UNKNOWN
    return np.asarray((lot % np.uint64(HELD_OUT) == 0) & varies[votes.source])


class SweepPoint(NamedTuple):
    """What is kept of one fit."""

    settings: Settings
    value: float
    log_chances: Floats
    """Of each held-out vote, given the others."""
    labels: Codes
    health: Floats
    on_known: float
    """Accuracy on the known labels, or on a scale `Votes.closeness`. NaN with none."""

    @classmethod
    def of(cls, knob: Knob, trained: Diagnosis, votes: Votes, hidden: Mask) -> "SweepPoint":
        """`trained` saw all the `votes` but the `hidden`. Its costs then serve for them all."""
        posterior = trained.posterior
        whole = Diagnosis.of(votes, posterior)
        return cls(
            posterior.settings,
            value_of(posterior.settings, knob, posterior.cost.shape[-1]),
            _log_chances(trained.consensus, votes.select(hidden)),
            whole.labelling.answers.label,
            np.where(whole.assessable, whole.ranking.figure.value, np.nan),
            whole.measures.against_majority.model_closeness if whole.measures.against_majority else np.nan,
        )


def _log_chances(consensus: Consensus, hidden: Votes) -> Floats:
    patterns, response = consensus.profiles.patterns, softmax(consensus.posterior.evidence, axis=1)
    nodes = consensus.node_probabilities(patterns)[patterns.of_item[hidden.item]]
    return np.log((nodes * response[hidden.source, hidden.label]).sum(axis=1) + 1e-9)


@dataclass(frozen=True, eq=False)
class Sweep:
    knob: Knob
    table: pd.DataFrame
    """A row per `value`: how well held-out votes are `predicted` (their geometric mean probability), the
    labels `changed` from the value `in_use`, the `rank_correlation` with it, the score `on_known` labels, and
    which is `best`."""
    ranks: pd.DataFrame
    """`value`, `source` and `rank`."""
    best: Settings
    """Those in use, unless others clearly predict better."""
    items: int

    @classmethod
    def of(cls, knob: Knob, trials: Iterable[SweepPoint], settings: Settings, votes: Votes) -> "Sweep":
        trials = list(trials)
        now = next(each for each in trials if each.settings == settings)
        scored = len(now.log_chances) >= FEWEST_HELD_OUT
        best = _clearly_best(trials, now) if scored else now
        health = pd.DataFrame({each.value: each.health for each in trials}, votes.sources)
        ranks = health.rank(ascending=False, method="min")
        table = pd.DataFrame(
            {
                "value": [each.value for each in trials],
                "predicted": [np.exp(each.log_chances.mean()) if scored else np.nan for each in trials],
                "changed": [int((each.labels != now.labels).sum()) for each in trials],
                "rank_correlation": ranks.corr()[now.value].to_numpy(),
                "on_known": [each.on_known for each in trials],
                "in_use": [each is now for each in trials],
                "best": [each is best for each in trials],
            }
        )
        long = ranks.rename_axis("source").reset_index().melt("source", var_name="value", value_name="rank")
        return cls(knob, table, long.dropna().astype({"value": float}), best.settings, len(votes.items))

    @property
    def matters(self) -> bool:
        """Whether another value predicts better, or changes more than a few labels."""
        another_is_best = not self.table["in_use"].equals(self.table["best"])
        return another_is_best or bool(self.table["changed"].max() > FEW_LABELS * self.items)


def _clearly_best(trials: list[SweepPoint], now: SweepPoint) -> SweepPoint:
    """The trial that predicts best, if it leads the one in use by two standard errors. Else that one."""
    top = max(trials, key=lambda each: each.log_chances.mean())
    gain = top.log_chances - now.log_chances
    error = gain.std() / np.sqrt(len(gain))
    return top if gain.mean() > max(WORTHWHILE, 2 * error) else now
