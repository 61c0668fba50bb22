"""Labels for new votes on several questions."""

from collections.abc import Mapping

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.labels.new_labels import Prediction, label_new_votes
from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.readers.forms import Form, grades_of, matched
from eotdash.readers.open.files import about
from eotdash.readers.read import Reading


def known_classes(form: Form) -> dict[str, dict[str, object]]:
    """For `read_questions`: a small batch may lack a class, or hold too few values to tell an abstention."""
    return {name: {"classes": votes.classes, "grades": grades_of(votes)} for name, votes in form.items()}


def label_new_answers(
    fits: Mapping[str, Diagnosis], readings: Mapping[str, Reading]
) -> tuple[dict[str, Prediction], list[Message]]:
    """Questions are matched by name. The messages name what was left out."""
    found, predictions = matched({name: fit.votes for name, fit in fits.items()}, readings), {}
    for name in filter(found.__contains__, fits):
        with about(name):
            predictions[name] = label_new_votes(fits[name], found[name].votes)
    if not predictions:
        said = (
            "These votes name none of the fitted questions: {names:12}. "
            "Give them a column called question, or choose one{--question}."
        )
        raise InputError(Message(said, names=list(fits)))
    cautions = [caution for each in predictions.values() for caution in each.cautions]
    if others := [name for name in found if name not in fits]:
        cautions.append(Message("There is no fit of {names}, so those votes were left out.", names=others))
    return predictions, list(dict.fromkeys(cautions))
