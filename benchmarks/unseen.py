"""Fits of the public sets whose prior was learned without them."""

from dataclasses import replace
from pathlib import Path

from benchmarks.prior.stored import prior_without
from benchmarks.sets import catalog
from eotdash.analysis.diagnosis import Diagnosis
from eotdash.calibration.fitted import Fitted
from eotdash.settings import Settings
from eotdash.votes import Known, Origin, Votes
from eotdash.workspace.fitting import fit_votes


def fit_unseen(votes: Votes, folder: Path, seen: bool = False) -> Diagnosis:
    """A fit at the defaults with no known label. Unless `seen`, its prior never saw the set's family."""
    fit = fit_votes(votes.without_known(), Settings())
    if seen:
        return fit
    # The one set that is not listed, imdb_text, has the rules of `imdb`.
    prior = prior_without(catalog(folder.parent)["family"].get(folder.name, "imdb"), folder.parent)
    return replace(fit, fitted=Fitted(fit.consensus, prior))


def with_known(fit: Diagnosis, votes: Votes, items, origin: Origin, chance=1.0) -> Diagnosis:
    """The fit with the gold of these items as its only anchors."""
    known = Known(len(votes.items)).plus(
        items, votes.known.labels[items], teaches=True, origin=origin, chance=chance
    )
    return replace(fit, votes=fit.votes.with_known(known))
