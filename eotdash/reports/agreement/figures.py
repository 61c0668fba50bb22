"""The leading figure in a sentence, and why the others differ from it."""

import numpy as np

from eotdash.analysis.groups.agreement import Study
from eotdash.message import Message
from eotdash.reports.headlines import what_divides
from eotdash.tally.agreement.coefficients import Figure

NAMES = {
    "raw_agreement": "Raw agreement",
    "alpha_nominal": "Krippendorff's alpha (nominal)",
    "alpha_ordinal": "Krippendorff's alpha (ordinal)",
    "alpha_interval": "Krippendorff's alpha (interval)",
    "fleiss_kappa": "Fleiss's kappa",
    "fleiss_kappa_weighted": "Fleiss's kappa (quadratic weights)",
    "fleiss_kappa_linear": "Fleiss's kappa (linear weights)",
    "cohen_kappa": "Cohen's kappa",
    "cohen_kappa_weighted": "Cohen's kappa (quadratic weights)",
    "cohen_kappa_linear": "Cohen's kappa (linear weights)",
    "gwet_ac1": "Gwet's AC1",
    "gwet_ac2": "Gwet's AC2 (quadratic weights)",
    "icc": "ICC(1,1): one-way, one source",
    "icc_mean": "ICC(1,k): one-way, the mean",
    "icc_agreement": "ICC(2,1): two-way, absolute agreement",
    "icc_consistency": "ICC(3,1): two-way, consistency",
}
_IN_A_SENTENCE = {
    "alpha_nominal": "Krippendorff's alpha",
    "alpha_ordinal": "Krippendorff's ordinal alpha",
    "cohen_kappa": "Cohen's kappa",
}
_BANDS = {0.8: "well", 0.667: "fairly well", 0.4: "moderately", -np.inf: "poorly"}
"""The first two bounds are Krippendorff's, for firm and for tentative conclusions."""
_LANDMARKS = np.array([0, *_BANDS, 1])
"""What readers hold a figure against: chance, those bounds, and full agreement."""
_MOST_DECIMALS = 6
_WORTH_A_WORD = 0.1
"""Two measures that differ by less tell the same story."""


def number(value: float) -> str:
    """A coefficient to two decimals, or more where those would put it on a landmark or past one.

    So 0.996 is not called 1.00, nor 0.797 called 0.80.
    """
    side = np.sign(round(value, _MOST_DECIMALS) - _LANDMARKS)
    decimals = 2
    while (np.sign(round(value, decimals) - _LANDMARKS) != side).any():
        decimals += 1
    return f"{value:z.{decimals}f}"


def span(low: float, high: float) -> str:
    return "" if np.isnan(low) else f"{number(low)} to {number(high)}"


def stated(figure: Figure, level: float | None = None) -> str:
    """0.53 (90% interval 0.50 to 0.56), or without the level's name."""
    if np.isnan(figure.value):
        return "undefined"
    if np.isnan(figure.low):
        return number(figure.value)
    named = "" if level is None else f"{percent(level)} interval "
    return f"{number(figure.value)} ({named}{span(figure.low, figure.high)})"


def percent(level: float) -> str:
    return f"{100 * level:g}%"


def headline(study: Study) -> Message:
    lead = study.figures[study.lead]
    if not study.items:
        return Message("No item has votes from two sources, so there is no agreement to measure.")
    if np.isnan(lead.value):
        return Message("Every shared vote is for one class, so agreement beyond chance is undefined.")
    if lead.low > 0:
        value = round(lead.value, _MOST_DECIMALS)
        how = "The sources agree " + next(word for bound, word in _BANDS.items() if value >= bound)
    elif lead.high < 0:
        how = "The sources agree less than by chance"
    else:
        how = "Agreement can't be told from chance"
    return Message(f"{how}: {_IN_A_SENTENCE[study.lead]} is {number(lead.value)}.")


def account(study: Study) -> list[Message]:
    """What the headline rests on, and where another measure would tell another story."""
    lead, said = study.figures[study.lead], []
    if not np.isnan(lead.low):
        interval = f"the {percent(study.level)} interval is {span(lead.low, lead.high)}"
        said.append(Message(f"1 is full agreement, 0 is chance, and {interval}."))
    if study.items:
        matches = "On {items:shared item}, two sources give the same {noun:s} {raw:.0%} of the time."
        raw = study.figures["raw_agreement"].value
        said.append(Message(matches, items=study.items, noun=study.votes.question.noun, raw=raw))
    if study.has_scores:
        said.append(Message("Alpha goes by the scores as they were given, and not by those grades."))
    said += differences(study)
    inner = study.in_reference
    if inner and not np.isnan(own := inner.figures[inner.lead].value):
        said.append(Message(f"Within the reference alone, {_IN_A_SENTENCE[inner.lead]} is {number(own)}."))
    return said


def is_dominated(study: Study) -> bool:
    """Whether one class is so common that raw agreement says little."""
    given = study.pairing.given
    gap = study.figures["gwet_ac1"].value - study.figures[study.lead].value
    return bool(not study.on_a_scale and given.max() > given.sum() / 2 and gap >= _WORTH_A_WORD)


def differences(study: Study) -> list[Message]:
    """A sentence for each two measures that tell different stories."""
    value = dict.fromkeys(NAMES, np.nan) | {name: figure.value for name, figure in study.figures.items()}

    def exceeds(higher: str, lower: str) -> bool:
        return value[higher] - value[lower] >= _WORTH_A_WORD

    said = []
    if exceeds("alpha_ordinal", "alpha_nominal"):
        said.append("Nominal alpha is only {alpha_nominal:z.2f}, since it counts a near miss as a full one.")
    if exceeds("icc_consistency", "icc_agreement"):
        said.append(
            "Some sources grade higher than others: allowing for that lifts the intraclass correlation from "
            "{icc_agreement:z.2f} to {icc_consistency:z.2f}."
        )
    if exceeds("cohen_kappa", "alpha_nominal"):
        said.append(
            "Nominal alpha is only {alpha_nominal:z.2f}, since it also holds it against the two that they "
            "favour different classes."
        )
    if is_dominated(study):
        said.append(
            "The class {commonest} has {share:.0%} of the votes, so chance alone would often agree, and "
            "alpha and kappa turn on the rest. Gwet's AC1, which allows less for chance, is {gwet_ac1:z.2f}."
        )
    given = study.pairing.given
    commonest, share = study.votes.classes[given.argmax()], given.max() / max(given.sum(), 1)
    return [Message(each, commonest=commonest, share=share, **value) for each in said]


def camps(study: Study) -> list[Message]:
    """That the sources fall into camps, and over what. Most teams don't, and get no sentence."""
    if study.divide is None:
        return []
    return [Message("The sources fall into two camps."), what_divides(study.divide)]


def finding(study: Study) -> list[Message]:
    """The headline, after any camps, and what needs explaining about it."""
    return [*camps(study), headline(study), *differences(study)]


def finding_in_full(study: Study) -> list[Message]:
    """`finding`, with all that it rests on."""
    return [*camps(study), headline(study), *account(study)]
