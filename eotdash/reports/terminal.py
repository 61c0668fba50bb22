"""What `eotdash fit` prints: the answer first, and then what it rests on."""

from collections.abc import Iterator

from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.verdict import judge
from eotdash.message import Message
from eotdash.reports import headlines, known, one_source, plans
from eotdash.reports.agreement import stand_ins


def fit_summary(diagnosis: Diagnosis) -> list[str]:
    """Its lines."""
    rest = (_one_source,) if len(diagnosis.votes.sources) == 1 else (_the_sources, _the_labels)
    said = [each for part in (_the_fit, *rest) for each in part(diagnosis)]
    return [line for each in said if each is not None and (line := str(each))]


def _the_fit(diagnosis: Diagnosis) -> Iterator[Message | str]:
    votes, settings, verdict = diagnosis.votes, diagnosis.settings, diagnosis.once(judge)
    yield from verdict.alerts
    # That the sources can't be ranked together comes before all else.
    if diagnosis.ranking.is_split:
        yield from headlines.ranking_headline(diagnosis, settings.assumes.rank_by)
    yield Message(
        "Fitted {votes:vote} on {items:item} from {sources:source}.",
        votes=len(votes),
        items=len(votes.items),
        sources=len(votes.sources),
    )
    if settings.exclude:
        yield Message("Left out: {sources}.", sources=settings.exclude)
    if settings.class_balance:
        pairs = zip(votes.classes, settings.class_balance, strict=True)
        yield "Class balance: " + ", ".join(f"{name!r} {share:g}" for name, share in pairs)
    if settings.temperature:
        yield f"At this T, no source can be right more than {diagnosis.posterior.ceiling:.1%} of the time."
    if not (verdict.alerts or verdict.sound):
        yield verdict.headline
    yield from (f"- {caution}" for caution in verdict.cautions)


def _one_source(diagnosis: Diagnosis) -> Iterator[Message | None]:
    yield from one_source.headline(diagnosis)
    yield one_source.main_mistake(diagnosis)
    for finding in diagnosis.review.faults:
        yield Message("{headline} {evidence}", headline=finding.headline, evidence=finding.evidence)
    if not one_source.is_measured(diagnosis):
        yield Message("Label 50 to 100 random items: `eotdash check` draws a sheet of them.")


def _the_sources(diagnosis: Diagnosis) -> Iterator[Message | None]:
    if not diagnosis.ranking.is_split:
        yield from headlines.ranking_headline(diagnosis, diagnosis.settings.assumes.rank_by)
    yield headlines.uneven_work(diagnosis)
    yield headlines.groups(diagnosis)
    faulty = diagnosis.review.faulty
    if faulty:
        yield Message("Something stands out in {sources}: see the flags in sources.csv.", sources=faulty)
    if diagnosis.profiles.mostly_rules and diagnosis.truth.told.any():
        yield from plans.rules(diagnosis)
    elif diagnosis.suggestion.sources or (faulty and not diagnosis.ranking.is_split):
        yield plans.pruning(diagnosis)
        yield plans.saving(diagnosis)


def _the_labels(diagnosis: Diagnosis) -> Iterator[object]:
    yield known.label_accuracy(diagnosis)
    yield from known.against_majority(diagnosis)
    yield known.basis(diagnosis)
    if diagnosis.stand_ins:
        yield from stand_ins.sentences(diagnosis.stand_ins, worst_first=diagnosis.ranking.worst_first)
