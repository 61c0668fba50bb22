"""How good the labels are, and how they differ from majority vote, in sentences."""

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.labels import items
from eotdash.analysis.labels.answers import Answers
from eotdash.analysis.labels.items import LabelOverview
from eotdash.message import Message
from eotdash.reports.known import label_accuracy
from eotdash.reports.yardstick import Yardstick


def how_good(diagnosis: Diagnosis) -> Message:
    """As measured on a random sample, or else as the model expects."""
    if measured := label_accuracy(diagnosis):
        return measured
    labelling, stick = diagnosis.labelling, Yardstick(diagnosis.votes)
    answers, by_model = labelling.answers, diagnosis.votes.voted & ~labelling.told
    closeness = (answers.shares * (answers.soft @ answers.votes.question.closeness)).sum(axis=1)[by_model]
    values = {"labels": len(closeness), "ruled": int((labelling.told & ~answers.told).sum())}
    if not len(closeness):
        return Message(
            "The reference decides {ruled:item}." if values["ruled"] else "Every label is known.", **values
        )
    expected = f"an expected {stick.name} of {stick.level(closeness.mean())}"
    if values["ruled"]:
        return Message(
            f"The reference decides {{ruled:item}}. The others stand in on {{labels}}, with {expected}.",
            **values,
        )
    if answers.votes.question.ordered:
        return Message(
            f"The model expects its {{labels:label}} to be {stick.level(closeness.mean())} grades "
            "off on average.",
            **values,
        )
    return Message(f"The model expects {closeness.mean():.0%} of its {{labels:label}} to be right.", **values)


def against_the_votes(diagnosis: Diagnosis, overview: LabelOverview) -> Message:
    """Each count can be found again in the download."""
    answers, baseline = overview.answers, Yardstick(diagnosis.votes).baseline
    size = {name: len(rows) for name, rows in overview.lists.items()}
    if size[items.DIFFERENT]:
        said = f"The labels depart from {baseline} on {{different:item}}."
    else:
        said = f"No label goes against {baseline}."
    if size[items.TIES]:
        said += " The labels leave {ties:tie}, where it leaves {its_ties}."
    elif overview.majority_ties:
        said += " The labels settle its {its_ties:tie}."
    if size[items.UNVOTED]:
        said += " No source voted on {unvoted:item}" + _without_a_vote(answers)
    return Message(
        said,
        different=size[items.DIFFERENT],
        ties=size[items.TIES],
        its_ties=overview.majority_ties,
        unvoted=size[items.UNVOTED],
        guessed=int(answers.guessed.sum()),
        default=answers.votes.question.default_class,
    )


def _without_a_vote(answers: Answers) -> str:
    """The end of a sentence about the items with no vote: what they get, or how to get them a guess."""
    votes = answers.votes
    if votes.question.default_class is not None:
        return ", left with your default class, {default}."
    if answers.guessed.any():
        return ". Their text gives {guessed} of them a guess."
    said = ", left with no label"
    if answers.told[~votes.voted].any():
        said += " unless it is known"
    if "text" in votes.items.columns:
        return said + "."
    return said + ". With the items' text, they could get a guess."
