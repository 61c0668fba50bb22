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
    "cohen_kappa": "Cohen's kappa",
    "cohen_kappa_weighted": "Cohen's kappa (quadratic weights)",
    "gwet_ac1": "Gwet's AC1",
    "gwet_ac2": "Gwet's AC2 (quadratic weights)",
    "icc": "ICC(1,1): one-way, one source",
    "icc_mean": "ICC(1,k): one-way, the mean",
    "icc_agreement": "ICC(2,1): two-way, absolute agreement",
    "icc_consistency": "ICC(3,1): two-way, consistency",
}
_BANDS = ((0.8, "well"), (0.667, "fairly well"), (0.4, "moderately"), (-np.inf, "poorly"))
"""The first two bounds are Krippendorff's, for firm and for tentative conclusions."""
_WORTH_A_WORD = 0.1


def span(low: float, high: float) -> str:
    return "" if np.isnan(low) else f"{low:z.2f} to {high:z.2f}"


def stated(figure: Figure, level: float | None = None) -> str:
    """0.53 (90% interval 0.50 to 0.56), or without the level's name."""
    if np.isnan(figure.value):
        return "undefined"
    named = "" if level is None else f"{100 * level:g}% interval "
    return f"{figure.value:z.2f}" + ("" if np.isnan(figure.low) else f" ({named}{span(*figure[1:])})")


def headline(study: Study) -> Message:
    lead = study.figures[study.lead]
    if not study.items:
        return Message("No item has votes from two sources, so there is no agreement to measure.")
    if np.isnan(lead.value):
        return Message("Every shared vote is for one class, so agreement beyond chance is undefined.")
    if lead.low > 0:
        how = "The sources agree " + next(word for bound, word in _BANDS if round(lead.value, 3) >= bound)
    else:
        how = (
            "The sources agree less than by chance"
            if lead.high < 0
            else "Agreement can't be told from chance"
        )
    return Message(f"{how}: {_short_name(study)} is {lead.value:z.2f}.")


def _short_name(study: Study) -> str:
    return NAMES[study.lead].removesuffix(" (nominal)").replace("alpha (ordinal)", "ordinal alpha")


def account(study: Study) -> list[Message]:
    """What the headline rests on, and where another measure would tell another story."""
    lead, said = study.figures[study.lead], []
    if not np.isnan(lead.low):
        said.append(
            Message(
                f"1 is full agreement, 0 is chance, and the {100 * study.level:g}% interval is "
                f"{span(*lead[1:])}."
            )
        )
    if study.items:
        kind = "On {items:shared item}, two sources give the same {noun:s} {raw:.0%} of the time."
        noun = "grade" if study.votes.question.ordered else "class"
        said.append(Message(kind, items=study.items, noun=noun, raw=study.figures["raw_agreement"].value))
    said += differences(study)
    if (inner := study.in_reference) and not np.isnan(own := inner.figures[inner.lead].value):
        said.append(Message(f"Within the reference alone, {_short_name(inner)} is {own:z.2f}."))
    return said


def is_dominated(study: Study) -> bool:
    """Whether one class is so common that raw agreement says little."""
    given, figures = study.pairing.shared @ study.pairing.counts, study.figures
    gap = figures["gwet_ac1"].value - figures[study.lead].value
    return bool(not study.votes.question.ordered and given.max() > given.sum() / 2 and gap >= _WORTH_A_WORD)


def differences(study: Study) -> list[Message]:
    value = dict.fromkeys(NAMES, np.nan) | {name: figure.value for name, figure in study.figures.items()}
    given = study.pairing.shared @ study.pairing.counts
    reasons = [
        (
            "alpha_ordinal",
            "alpha_nominal",
            "Nominal alpha is only {lower:z.2f}, since it counts a near miss as a full one.",
        ),
        (
            "icc_consistency",
            "icc_agreement",
            "Some sources grade higher than others: allowing for that lifts the intraclass correlation from "
            "{lower:z.2f} to {higher:z.2f}.",
        ),
        (
            "cohen_kappa",
            "alpha_nominal",
            "Nominal alpha is only {lower:z.2f}, since it also holds it against the two that they favour "
            "different classes.",
        ),
    ]
    if is_dominated(study):
        dominant = (
            "The class {commonest} has {share:.0%} of the votes, so chance alone would often agree, "
            "and alpha "
            "and kappa "
            "turn on the rest. Gwet's AC1, which allows less for chance, is {higher:z.2f}."
        )
        reasons.append(("gwet_ac1", study.lead, dominant))
    values = {"commonest": study.votes.classes[given.argmax()], "share": given.max() / max(given.sum(), 1)}
    return [
        Message(kind, higher=value[higher], lower=value[lower], **values)
        for higher, lower, kind in reasons
        if value[higher] - value[lower] >= _WORTH_A_WORD
    ]


def camps(study: Study) -> list[Message]:
    return [Message("The sources fall into two camps."), what_divides(study.divide)] if study.divide else []
