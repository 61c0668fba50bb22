"""Labels for votes that a fit has never seen, in the same table as its own."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.groups.camps import Divide
from eotdash.analysis.labels.answers import answers
from eotdash.arrays import Floats
from eotdash.calibration.text_witness import TextWitness, texts_of
from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers.source_names import named_like
from eotdash.votes import UNKNOWN, Votes, encode


@dataclass(frozen=True, eq=False)
class Prediction:
    """Labels for new votes.

    Attributes:
        labels: The columns of labels.csv.
        soft_labels: (items, the fit's classes), with the items in the order of the new votes.
        strangers: The sources that the fit has never seen. Their votes count for nothing.
    """

    labels: pd.DataFrame
    soft_labels: Floats
    strangers: tuple[str, ...]

    @property
    def cautions(self) -> tuple[Message, ...]:
        left_out = (
            "The fit has never seen {sources}, so their votes were left out. Fit again to include them."
        )
        return (Message(left_out, sources=self.strangers),) if self.strangers else ()

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(map(str, self.cautions))


def label_new_votes(diagnosis: Diagnosis, votes: Votes) -> Prediction:
    """Sources and classes are matched by name."""
    fitted, excluded = diagnosis.votes, diagnosis.settings.exclude
    votes = named_like(votes, (*fitted.sources, *excluded), fitted.roster.former)
    unknown = sorted(set(votes.sources) - set(fitted.sources))
    kept = votes.without_sources(unknown)
    if len(votes) and not len(kept):
        raise InputError("None of these votes comes from a source that the fit has seen.")
    place = pd.Index(fitted.classes).get_indexer(pd.Index(votes.classes))
    position = np.append(place, UNKNOWN).astype(np.int32)
    if (unseen := kept.label[position[kept.label] == UNKNOWN]).size:
        advice = "The fit has never seen the class {name}. Fit again with these votes included."
        raise InputError(Message(advice, name=votes.classes[unseen[0]]))
    question = fitted.question
    if votes.question.default_class in fitted.classes:
        question = replace(question, default_class=votes.question.default_class)
    aligned = replace(
        kept,
        roster=fitted.roster,
        question=question,
        known=votes.known.on_classes(position),
        source=encode(kept.sources, fitted.sources, "source")[kept.source],
        label=position[kept.label],
    )
    return _predicted(diagnosis, aligned, tuple(name for name in unknown if name not in excluded))


def _predicted(diagnosis: Diagnosis, votes: Votes, strangers: tuple[str, ...]) -> Prediction:
    """The votes have the fit's sources and classes."""
    others = votes.select(~votes.roster.in_reference[votes.source])
    text: Floats | None = None
    if diagnosis.posterior.text_scores is not None:
        text = np.zeros((len(votes.items), len(votes.classes)))
        if (
            any(texts := texts_of(votes))
            and (scores := TextWitness(diagnosis.consensus).scores(texts)) is not None
        ):
            text = scores[-len(texts) :]
    probabilities = diagnosis.labelling.calibrated.predict(others, text)
    found = answers(
        votes, probabilities, votes.known.anchors.labels, diagnosis.labelling.overlap.assessable, text
    )
    by_camp = Divide(votes, diagnosis.divide.camps).label_columns() if diagnosis.divide else {}
    return Prediction(found.table().assign(**by_camp), found.soft, strangers)
