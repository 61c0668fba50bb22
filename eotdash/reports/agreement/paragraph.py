"""A paragraph on agreement to paste into a paper. It holds none of the user's names.

It is published under the user's name, so it says who and what was left out, and calls nobody a person unless
the user has.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from eotdash.analysis.groups.agreement import Study
from eotdash.reports.agreement.figures import NAMES, number, percent, stated
from eotdash.votes import Source, SourceKind
from eotdash.wording import count

_PLURALS: dict[SourceKind, str] = {"person": "people", "model": "models", "rule": "rules"}


def paragraph(studies: Mapping[str, Study], excluded: int = 0) -> str:
    """`excluded` is how many sources were taken out of the votes beforehand."""
    every = list(studies.values())
    if not any(study.items for study in every):
        return "No item had votes from two raters, so agreement could not be measured."
    sentences = [*(_one_question(every[0]) if len(every) == 1 else _several_questions(every))]
    sentences += _parts_of_the_panel(every)
    sentences += _left_out(every, excluded)
    sentences += _method(every)
    return " ".join(sentences)


def _one_question(study: Study) -> list[str]:
    voters = study.pairing.voters[study.pairing.shared]
    each = f"{voters.min():,.0f} to {voters.max():,.0f}" if np.ptp(voters) else f"{voters[0]:,.0f}"
    lead = study.figures[study.lead]
    result = stated(lead, study.level)
    if np.isnan(lead.value):
        result += ", since they all gave one answer"
    return [
        f"We measured agreement among {_raters(_compared([study]))} on {count(study.items, 'item')}, "
        f"each labelled by {each} of them {_answers(study)}.",
        f"{NAMES[study.lead]} was {result}, and raw agreement was {stated(study.figures['raw_agreement'])}.",
    ]


def _answers(study: Study) -> str:
    classes = len(study.votes.classes)
    if study.has_scores:
        scores = study.exact.votes.question.grades
        return f"with scores that ran from {scores.min():g} to {scores.max():g}"
    if study.on_a_scale:
        return f"on a scale of {count(classes, 'grade')}"
    return f"with {count(classes, 'class')}"


def _several_questions(studies: Sequence[Study]) -> list[str]:
    opening = (
        f"We measured agreement among {_raters(_compared(studies))}, separately for each of "
        f"{count(len(studies), 'question')}."
    )
    return [opening, *(f"{result[0].upper()}{result[1:]}." for result in _results(studies))]


def _results(studies: Sequence[Study]) -> list[str]:
    """A clause for each leading measure, and for the questions that have none. They cover every question."""
    if len(studies) == 1 and studies[0].items:
        return [f"{NAMES[studies[0].lead]} was {stated(studies[0].figures[studies[0].lead])}"]
    measured = [study for study in studies if not np.isnan(study.figures[study.lead].value)]
    clauses = []
    for lead in dict.fromkeys(study.lead for study in measured):
        figures = sorted(study.figures[lead] for study in measured if study.lead == lead)
        where = "" if len(figures) == len(studies) else f"on {count(len(figures), 'question')}, "
        if len(figures) == 1:
            clauses.append(f"{where}{NAMES[lead]} was {stated(figures[0])}")
        else:
            median = number(float(np.median([figure.value for figure in figures])))
            ends = f"{stated(figures[0])} to {stated(figures[-1])}"
            clauses.append(f"{where}{NAMES[lead]} ranged from {ends}, with a median of {median}")
    unshared = sum(not study.items for study in studies)
    if undefined := len(studies) - len(measured) - unshared:
        clauses.append(f"on {count(undefined, 'question')}, all gave one answer, so agreement was undefined")
    if unshared:
        clauses.append(f"on {count(unshared, 'question')}, no item had two raters")
    return clauses


def _parts_of_the_panel(studies: Sequence[Study]) -> list[str]:
    """Agreement within the reference or, where there is none, among the people of a mixed panel."""
    sources = _compared(studies)
    part = [source for source in sources if source.in_reference]
    who = "the reference's "
    if not part:
        part, who = [source for source in sources if source.kind == "person"], "the "
    if not 1 < len(part) < len(sources):
        return []
    names = [source.name for source in part]
    inner = [study.among(np.isin(study.votes.sources, names)) for study in studies]
    if not any(study.items for study in inner):
        return []
    return [f"Among {who}{_raters(_compared(inner))} alone, {'; '.join(_results(inner))}."]


def _left_out(studies: Sequence[Study], excluded: int) -> list[str]:
    said = []
    voting = {study.votes.sources[code] for study in studies for code in np.unique(study.votes.source)}
    if alone := len(voting) - len(_compared(studies)):
        said.append(f"We left out {count(alone, 'more rater')} who shared no item with another.")
    if excluded:
        said.append(f"We had excluded {count(excluded, 'more rater')} beforehand.")
    if len(studies) == 1 and (single := int(studies[0].votes.voted.sum()) - studies[0].items):
        said.append(f"Another {count(single, 'item')} had only one rater.")
    return said


def _method(studies: Sequence[Study]) -> list[str]:
    said = []
    if any((study.votes.weight < 1).any() for study in studies):
        said.append("A rater's repeat votes on an item shared the weight of one.")
    if scored := [len(study.votes.classes) for study in studies if study.has_scores]:
        grades = count(scored[0], "grade") if len(set(scored)) == 1 else "a few grades"
        said.append(f"Scores were used as given, but rounded to {grades} for raw and unweighted agreement.")
    elif any(study.votes.question.rounded for study in studies):
        said.append("The grades were scores that we had rounded.")
    intervals = (
        f"Intervals are {percent(studies[0].level)} confidence intervals over items, from Gwet's linearised "
        "variance with the rule of three as a floor on their width"
    )
    if any(study.on_a_scale for study in studies):
        intervals += ", and from the F distribution for intraclass correlations"
    return [*said, f"{intervals}."]


def _compared(studies: Sequence[Study]) -> list[Source]:
    """The sources that share an item with another, on any question."""
    by_name = {source.name: source for study in studies for source in study.votes.roster.members}
    return [by_name[name] for name in dict.fromkeys(name for study in studies for name in study.compared)]


def _raters(sources: Sequence[Source]) -> str:
    """5 raters, 3 people, 5 raters (3 people and 2 models), or 5 raters (including 2 models)."""
    kinds = Counter(source.kind for source in sources)
    parts = [count(kinds[kind], kind, plural) for kind, plural in _PLURALS.items() if kinds[kind]]
    raters = count(len(sources), "rater")
    if not parts:
        return raters
    if kinds[None]:
        return f"{raters} (including {' and '.join(parts)})"
    return parts[0] if len(parts) == 1 else f"{raters} ({' and '.join(parts)})"
