"""The report for a team's lead, and the whole set of reports as files."""

import io
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from eotdash.analysis.coaching import rounds
from eotdash.analysis.coaching.decisions import Decision
from eotdash.analysis.coaching.feedback import mistake_list
from eotdash.analysis.coaching.meetings import batch_review, guideline_list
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


class ReportSet(ABC):
    """The team's report, one for each source, and the list for the guidelines."""

    @property
    @abstractmethod
    def sources(self) -> Sequence[str]: ...

    @abstractmethod
    def team(self) -> str: ...

    @abstractmethod
    def person(self, source: str, batch: str | None = None) -> str: ...

    @abstractmethod
    def guidelines(self) -> pd.DataFrame: ...

    @abstractmethod
    def mistakes(self, source: str) -> pd.DataFrame | None:
        """What a model or a rule gets in place of a person's report."""

    def files(self) -> Iterator[tuple[str, bytes]]:
        """Each file's path and content. No two paths differ by case alone, and none leaves the folder."""
        yield "team.html", self.team().encode()
        if len(guidelines := self.guidelines()):
            yield "guidelines.csv", csv_bytes(guidelines)
        for source, path in report_paths(self.sources).items():
            if (mistakes := self.mistakes(source)) is None:
                yield path, self.person(source).encode()
            else:
                yield (
                    path.replace("feedback-", "mistakes-", 1).removesuffix("html") + "csv",
                    csv_bytes(mistakes),
                )

    def zipped(self) -> bytes:
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for path, content in self.files():
                archive.writestr(path, content)
        return packed.getvalue()


@dataclass(frozen=True)
class Reports(ReportSet):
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

    @property
    def sources(self) -> Sequence[str]:
        return self.diagnosis.votes.sources

    def guidelines(self) -> pd.DataFrame:
        return guideline_list(self.diagnosis.votes, self.decisions)

    def mistakes(self, source: str) -> pd.DataFrame | None:
        is_person = self.diagnosis.votes.roster.kinds.get(source, "person") == "person"
        return None if is_person else mistake_list(self.diagnosis.review, source)

    def person(self, source: str, batch: str | None = None) -> str:
        review = self.diagnosis.once(batch_review, batch)
        return annotator_report(review, source, self.decisions, self.since, batch)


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
