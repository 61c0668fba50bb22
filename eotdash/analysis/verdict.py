"""Can this fit be trusted? In plain words first, then the figures behind them."""

import math
from dataclasses import dataclass
from itertools import compress

import numpy as np
import pandas as pd

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.message import Message
from eotdash.posterior import Posterior


@dataclass(frozen=True)
class FitVerdict:
    headline: str
    alerts: tuple[Message, ...]
    """What changes how every result is to be read, and so comes first wherever they show."""
    cautions: tuple[Message, ...]
    sound: bool


def judge(diagnosis: Diagnosis) -> FitVerdict:
    alerts, cautions = _alerts(diagnosis), _cautions(diagnosis)
    if diagnosis.measures.contradiction:
        headline = "The known labels contradict the sources' consensus."
    elif not diagnosis.posterior.diagnostics.converged:
        headline = "The fit did not converge, so treat its results as rough."
    elif not diagnosis.assessable.any():
        headline = "The fit converged, but these votes can't tell the sources' quality apart."
    elif alerts or cautions:
        headline = "The fit converged. Read its results with this in mind:"
    else:
        return FitVerdict("The fit converged.", (), (), True)
    return FitVerdict(headline, alerts, cautions, False)


def _alerts(diagnosis: Diagnosis) -> tuple[Message, ...]:
    if (right := diagnosis.measures.contradiction) is None:
        return ()
    said = (
        "The sources share mistakes: their consensus is wrong on {wrong:.0%} of {items:known label}. "
        "The figures about sources go by those."
    )
    if diagnosis.votes.known.untaught:
        said += " The labels still follow the consensus, until you let those correct them{--anchor}."
    return (Message(said, wrong=1 - right.value, items=right.items),)


def _cautions(diagnosis: Diagnosis) -> tuple[Message, ...]:
    posterior, settings, profiles = diagnosis.posterior, diagnosis.settings, diagnosis.profiles
    columns, unconverged = posterior.cost.shape[-1], not posterior.diagnostics.converged
    nuts = settings.method == "nuts"
    best = np.einsum("lcc->l", diagnosis.consensus.response).max() / len(posterior.classes)
    copies = int((np.bincount(profiles.family)[profiles.family] > 1).sum())
    unknown = list(
        compress(diagnosis.votes.sources, ~diagnosis.assessable & ~diagnosis.votes.roster.in_reference)
    )
    found = {
        "The chains disagree, or explored too little. Try another seed, or the quick method.": (
            unconverged and nuts
        ),
        "The fit was still moving when it ended. See whether NUTS agrees.": (unconverged and not nuts),
        "At this T the model lets no source be right more than {ceiling:.0%} of the time, "
        "so it underrates any source that is better. A lower T raises that ceiling.": (
            posterior.ceiling < 0.9 or (posterior.ceiling < 0.98 and best > posterior.ceiling - 0.05)
        ),
        "At this ψ the hinge flattens most costs, so good and bad sources look alike. Lower ψ.": (
            settings.psi * columns * math.log(columns) > 0.95
        ),
        "{copies} sources copy one another. Each group of copies counts as one.": copies > 0,
        "{unknown} can't be assessed: when two sources disagree, it takes a third to say which is wrong. "
        "Have one vote on 30 or more of the same items, or give known labels for as many.": bool(unknown),
        "Most votes come from rules, whose overlaps say little about which is right. "
        "The labels stay near majority vote until known labels teach them.": (
            profiles.mostly_rules and not diagnosis.labelling.told.any()
        ),
    }
    values = {"ceiling": posterior.ceiling, "copies": copies, "unknown": unknown}
    return tuple(Message(kind, **values) for kind, applies in found.items() if applies)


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
