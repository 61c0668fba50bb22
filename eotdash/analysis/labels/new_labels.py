"""Labels for votes that a fit has never seen, in the same table as its own."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from eotdash.analysis.labels.answers import answers
from eotdash.analysis.labels.predict import impartial, predict
from eotdash.arrays import Floats
from eotdash.posterior import Fit
from eotdash.readers.source_names import named_like
from eotdash.tally.overlap import overlap
from eotdash.votes import UNKNOWN, Votes, encode
from eotdash.wording import listed


@dataclass(frozen=True, eq=False)
class Prediction:
    labels: pd.DataFrame
    """The columns of labels.csv."""
    soft_labels: Floats
    """(items, the fit's classes), with the items in the order of the new votes."""
    warnings: tuple[str, ...]


def label_new_votes(fit: Fit, votes: Votes) -> Prediction:
    """Votes from sources that the fit doesn't know count for nothing, in the majority either."""
    parts = overlap(fit.votes)
    posterior, votes = (
        impartial(fit.posterior, parts),
        named_like(votes, (*fit.votes.sources, *fit.posterior.settings.exclude)),
    )
    soft_labels = predict(posterior, votes)
    unknown = sorted(set(votes.sources) - set(posterior.sources))
    known = votes.without_sources(unknown)
    position = pd.Index(posterior.classes).get_indexer(pd.Index(votes.classes)).astype(np.int32)
    recoded = np.append(position, np.int32(UNKNOWN))
    default = votes.default_class if votes.default_class in posterior.classes else fit.votes.default_class
    aligned = replace(
        known,
        classes=posterior.classes,
        label=position[known.label],
        gold=recoded[votes.gold],
        anchor=recoded[votes.anchor],
        default_class=default,
    )
    found = answers(
        aligned, soft_labels, parts.assessable[encode(aligned.sources, posterior.sources, "source")]
    )
    strangers = [name for name in unknown if name not in posterior.settings.exclude]
    return Prediction(found.table(), found.soft, (_ignored(strangers),) if strangers else ())


def _ignored(sources: list[str]) -> str:
    return (
        f"The fit has never seen {listed(sources)}, so their votes were left out. Fit again to include them."
    )
