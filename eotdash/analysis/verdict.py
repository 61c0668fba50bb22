"""Can this fit be trusted? In plain words first, then the figures behind them."""

from dataclasses import dataclass

import pandas as pd

from eotdash.analysis.sources.ranking import can_rank
from eotdash.posterior import Fit, Posterior


@dataclass(frozen=True)
class FitVerdict:
    sound: bool
    headline: str
    cautions: tuple[str, ...]


def judge(fit: Fit) -> FitVerdict:
    posterior = fit.posterior
    cautions = posterior.warnings
    if not posterior.diagnostics.converged:
        headline = "The fit did not settle, so treat its results as rough."
    elif not can_rank(fit.votes):
        headline = "The fit settled, but these votes can't tell the sources' quality apart."
    elif cautions:
        headline = "The fit settled. Read its results with this in mind:"
    else:
        return FitVerdict(True, "The fit settled, and its checks found nothing amiss.", ())
    return FitVerdict(False, headline, cautions)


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
        ("Draws", found.draws, ",d", "Draws from the posterior, behind every interval."),
        ("T", posterior.temperature, ".3g", "The temperature that was used."),
        ("Ceiling", posterior.ceiling, ".1%", "The accuracy that no source can pass at this T."),
        ("Seconds", posterior.seconds, ",.1f", "The time it took, with any compiling."),
    ]
    shown = [(name, format(value, form), meaning) for name, value, form, meaning in rows if value is not None]
    return pd.DataFrame(shown, columns=["Diagnostic", "Value", "What it is"])
