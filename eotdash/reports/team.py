"""The report for a team's lead, and the whole set of reports as files."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from eotdash.analysis.coaching import rounds
from eotdash.analysis.coaching.decisions import Decision
from eotdash.analysis.coaching.feedback import mistake_list
from eotdash.analysis.coaching.meetings import guideline_list
from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.groups.agreement import Study
from eotdash.analysis.verdict import judge
from eotdash.message import Message
from eotdash.readers.batches import round_names
from eotdash.reports import headlines
from eotdash.reports.agreement.files import sections
from eotdash.reports.annotator import annotator_report
from eotdash.reports.render import render
from eotdash.reports.tables import csv_bytes
from eotdash.wording import file_stem


@dataclass(frozen=True)
class Reports:
    diagnosis: Diagnosis
    decisions: Sequence[Decision] = ()
    since: Sequence[str] = ()
    """What has changed in the project after this fit."""

    def team(self) -> str:
        diagnosis, votes = self.diagnosis, self.diagnosis.votes
        changes, headline, last_two = [], "", round_names(votes.batches)[-2:]
        if len(last_two) > 1:
            table = rounds.source_changes(rounds.Rounds.of_batches(diagnosis.review.checks, *last_two))
            changes, headline = _rows(table[table["outcome"] != rounds.TOO_FEW]), rounds.headline(table)
        return render(
            "team.html",
            diagnosis=diagnosis,
            since=self.since,
            verdict=diagnosis.once(judge),
            headlines=[each for each in _headlines(diagnosis) if each],
            agreement=sections({"": Study(votes)}, diagnosis.stand_ins),
            guidelines=_rows(guideline_list(votes, self.decisions)),
            sources=_rows(
                diagnosis.sources.assign(side=diagnosis.camp).sort_values(["side", "rank", "source"])
            ),
            rounds=last_two,
            changes=changes,
            changes_headline=headline,
        )

    def files(self) -> Iterator[tuple[str, bytes]]:
        """Each file's path and content. No two paths differ by case alone, and none leaves the folder."""
        votes = self.diagnosis.votes
        yield "team.html", self.team().encode()
        if len(guidelines := guideline_list(votes, self.decisions)):
            yield "guidelines.csv", csv_bytes(guidelines)
        for source, path in report_paths(votes.sources).items():
            if votes.kinds.get(source, "person") != "person":
                name = path.replace("feedback-", "mistakes-", 1).removesuffix("html") + "csv"
                yield name, csv_bytes(mistake_list(self.diagnosis.review, source))
                continue
            yield path, annotator_report(self.diagnosis.review, source, self.decisions, self.since).encode()

    def zipped(self) -> bytes:
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for path, content in self.files():
                archive.writestr(path, content)
        return packed.getvalue()


def _headlines(diagnosis: Diagnosis) -> list[Message | None]:
    lead = headlines.ranking_headline(diagnosis, diagnosis.settings.assumes.rank_by)
    return [
        *lead,
        headlines.basis(diagnosis),
        headlines.groups(diagnosis),
        headlines.label_accuracy(diagnosis),
    ]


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


def report_name(source: str, copy: int = 1) -> str:
    return f"feedback-{file_stem(source)}{f'-{copy}' if copy > 1 else ''}.html"


def _rows(table: pd.DataFrame) -> list[tuple[object, ...]]:
    return list(table.astype(object).where(table.notna(), None).itertuples(index=False))
