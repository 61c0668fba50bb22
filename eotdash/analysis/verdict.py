"""Can this fit be trusted? In plain words first, then the figures behind them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

import numpy as np
import pandas as pd

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.message import Message
from eotdash.posterior import Posterior
from eotdash.tally.enough import ENOUGH_ITEMS

LOW_CEILING = 0.9
"""A T that caps every source's accuracy under this holds most teams down."""
HIGH_CEILING, NEAR = 0.98, 0.05
"""A cap under HIGH_CEILING matters only if the best source comes NEAR to it."""
FLATTENING = 0.95
"""As ψ·K·log K nears 1, for K columns of costs, the hinge makes good and bad sources look alike."""


@dataclass(frozen=True)
class FitVerdict:
    headline: str
    alerts: tuple[Message, ...]
    """What changes how every result is to be read, and so comes first wherever they show."""
    cautions: tuple[Message, ...]
    sound: bool


def judge(diagnosis: Diagnosis) -> FitVerdict:
    # One source has no consensus to contradict, and no colleague to be told from.
    has_team = len(diagnosis.votes.sources) > 1
    alerts = tuple(_alerts(diagnosis)) if has_team else ()
    cautions = (*_about_the_model(diagnosis), *(_about_the_team(diagnosis) if has_team else ()))
    if alerts:
        headline = "The known labels contradict the sources' consensus."
    elif not diagnosis.posterior.diagnostics.converged:
        headline = "The fit did not converge, so treat its results as rough."
    elif has_team and not diagnosis.assessable.any():
        headline = "The fit converged, but these votes can't tell the sources' quality apart."
    elif cautions:
        headline = "The fit converged. Read its results with this in mind:"
    else:
        return FitVerdict("The fit converged.", (), (), True)
    return FitVerdict(headline, alerts, cautions, False)


def _alerts(diagnosis: Diagnosis) -> Iterator[Message]:
    if consensus_accuracy := diagnosis.measures.contradiction:
        said = (
            "The sources share mistakes: their consensus is wrong on {wrong:.0%} of {items:known label}. "
            "The figures about sources go by those."
        )
        if diagnosis.votes.known.untaught:
            said += " The labels still follow the consensus, until you let those correct them{--anchor}."
        yield Message(said, wrong=1 - consensus_accuracy.value, items=consensus_accuracy.items)


def _about_the_model(diagnosis: Diagnosis) -> Iterator[Message]:
    posterior, settings = diagnosis.posterior, diagnosis.settings
    if not posterior.diagnostics.converged:
        if settings.method == "nuts":
            yield Message(
                "The chains disagree, or explored too little. Try another seed, or the quick method."
            )
        else:
            yield Message("The fit was still moving when it ended. See whether NUTS agrees.")

    ceiling = posterior.ceiling
    accuracy = np.trace(diagnosis.consensus.response, axis1=1, axis2=2) / len(posterior.classes)
    if ceiling < LOW_CEILING or ceiling < min(HIGH_CEILING, accuracy.max() + NEAR):
        yield Message(
            "At this T the model lets no source be right more than {ceiling:.0%} of the time, "
            "so it underrates any source that is better. A lower T raises that ceiling.",
            ceiling=ceiling,
        )

    columns = posterior.cost.shape[-1]
    if settings.psi * columns * math.log(columns) > FLATTENING:
        yield Message("At this ψ the hinge flattens most costs, so good and bad sources look alike. Lower ψ.")


def _about_the_team(diagnosis: Diagnosis) -> Iterator[Message]:
    votes, profiles = diagnosis.votes, diagnosis.profiles
    family_sizes = np.bincount(profiles.family)
    if copies := int(family_sizes[family_sizes > 1].sum()):
        yield Message("{copies} sources copy one another. Each group of copies counts as one.", copies=copies)

    explained = votes.roster.in_reference | diagnosis.standard.tie_breaks.breakers
    if unknown := list(compress(votes.sources, ~diagnosis.assessable & ~explained)):
        yield Message(
            "{unknown} can't be assessed: when two sources disagree, it takes a third to say which is wrong. "
            "Have one vote on {enough} or more of the same items, or give known labels for as many.",
            unknown=unknown,
            enough=ENOUGH_ITEMS,
        )

    if profiles.mostly_rules and not diagnosis.labelling.told.any():
        yield Message(
            "Most votes come from rules, whose overlaps say little about which is right. "
            "The labels stay near majority vote until known labels teach them."
        )


def diagnostics_table(posterior: Posterior) -> pd.DataFrame:
    """Only the rows that the fit's method has."""
    found, nuts = posterior.diagnostics, posterior.settings.method == "nuts"
    rows = [
        ("R-hat", found.r_hat, ".3f", "Whether the chains agree (rank-normalised, the worst). 1 is ideal."),
        (
            "Effective draws",
            found.ess,
            ",.0f",
            "What the draws are worth if independent (bulk ESS, the least).",
        ),
        ("Divergences", found.divergences, ",d", "Steps on which the sampler lost its way. 0 is ideal."),
        ("Labels still moving", found.drift, ".1%", "The share of labels that changed late in the fit."),
        ("Chains", found.chains, "d", "Independent runs of the sampler."),
        ("Steps", found.steps, ",d", "Warm-up steps of each chain." if nuts else "Steps of the optimiser."),
        ("Draws", found.draws, ",d", "Draws from the posterior, behind the costs' intervals."),
        ("T", posterior.temperature, ".3g", "The temperature that was used."),
        ("Ceiling", posterior.ceiling, ".1%", "The accuracy that no source can pass at this T."),
        ("Seconds", posterior.seconds, ",.1f", "The time it took, with any compiling."),
    ]
    shown = [(name, format(value, form), meaning) for name, value, form, meaning in rows if value is not None]
    return pd.DataFrame(shown, columns=["Diagnostic", "Value", "What it is"])
