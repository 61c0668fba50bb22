"""The report for a team's lead, and the whole set of reports as files."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from eotdash.analysis.coaching import rounds
from eotdash.analysis.coaching.decisions import Decision
from eotdash.analysis.coaching.meetings import guideline_list
from eotdash.analysis.findings.review import Diagnosis
from eotdash.analysis.sources.ranking import can_rank, ranking
from eotdash.posterior import Fit
from eotdash.readers.batches import round_names
from eotdash.reports.annotator import annotator_report
from eotdash.reports.render import render
from eotdash.reports.tables import csv_bytes
from eotdash.tally.agreement import agreement
from eotdash.wording import file_stem


def team_report(
    fit: Fit, diagnosis: Diagnosis, decisions: Sequence[Decision] = (), since: Sequence[str] = ()
) -> str:
    """`since` is what has changed in the project after this fit."""
    votes, ranked = fit.votes, ranking(fit)
    changes, headline = [], ""
    last_two = round_names(votes.batches)[-2:]
    if len(last_two) > 1:
        table = rounds.source_changes(rounds.Rounds.of_batches(diagnosis.checks, *last_two))
        changes, headline = _rows(table[table["outcome"] != rounds.TOO_FEW]), rounds.headline(table)
    return render(
        "team.html",
        votes=votes,
        since=since,
        left_out=fit.posterior.settings.exclude,
        rounds=last_two,
        warnings=fit.posterior.warnings,
        diagnosis=diagnosis,
        agreement=agreement(votes),
        guidelines=_rows(guideline_list(votes, decisions)),
        ranked=can_rank(votes),
        sources=_rows(ranked.assign(flags=pd.Series(diagnosis.flags))),
        changes=changes,
        changes_headline=headline,
    )


def report_files(
    fit: Fit, diagnosis: Diagnosis, decisions: Sequence[Decision] = (), since: Sequence[str] = ()
) -> Iterator[tuple[str, bytes]]:
    """Each file's path and content. No two paths differ by case alone, and none leaves the folder."""
    yield "team.html", team_report(fit, diagnosis, decisions, since).encode()
    if len(guidelines := guideline_list(fit.votes, decisions)):
        yield "guidelines.csv", csv_bytes(guidelines)
    for source, path in report_paths(fit.votes.sources).items():
        yield path, annotator_report(diagnosis, source, decisions, since).encode()


def report_paths(sources: Sequence[str]) -> dict[str, str]:
    paths, taken = {}, set()
    for source in sorted(sources):
        name, copy = report_name(source), 1
        while name.casefold() in taken:
            copy += 1
            name = report_name(source, copy)
        taken.add(name.casefold())
        paths[source] = f"sources/{name}"
    return paths


def reports_zip(
    fit: Fit, diagnosis: Diagnosis, decisions: Sequence[Decision] = (), since: Sequence[str] = ()
) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in report_files(fit, diagnosis, decisions, since):
            archive.writestr(path, content)
    return packed.getvalue()


def report_name(source: str, copy: int = 1) -> str:
    return f"feedback-{file_stem(source)}{f'-{copy}' if copy > 1 else ''}.html"


def _rows(table: pd.DataFrame) -> list[Any]:
    return list(table.astype(object).where(table.notna(), None).itertuples(index=False))
