"""The report for a team's lead, and the whole set of reports as files."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from eotdash.analysis.coaching import rounds
from eotdash.analysis.coaching.decisions import Decision
from eotdash.analysis.coaching.feedback import mistake_list
from eotdash.analysis.coaching.meetings import batch_review, guideline_list
from eotdash.analysis.coaching.privacy import Discretion, NameIndex
from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.groups.agreement import Study
from eotdash.analysis.verdict import judge
from eotdash.arrays import Rows
from eotdash.message import Message
from eotdash.readers.batches import round_names
from eotdash.reports import headlines, known, one_source
from eotdash.reports.agreement.files import agreement_section, stand_in_section
from eotdash.reports.annotator import annotator_report
from eotdash.reports.render import render
from eotdash.reports.sheets import zipped
from eotdash.reports.tables import csv_bytes
from eotdash.votes import Source, Votes
from eotdash.wording import file_stem

EXAMPLES = 5
"""So many of a finding's items are named in the team's report."""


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
        """The list of a model's or a rule's mistakes. None for a person, who gets a report."""

    def files(self) -> Iterator[tuple[str, bytes]]:
        """Each file's path and content. No two paths differ by case alone, and none leaves the folder."""
        yield "team.html", self.team().encode()
        if len(guidelines := self.guidelines()):
            yield "guidelines.csv", csv_bytes(guidelines)
        for source, path in report_paths(self.sources).items():
            mistakes = self.mistakes(source)
            if mistakes is None:
                yield path, self.person(source).encode()
            else:
                stem = path.replace("feedback-", "mistakes-", 1).removesuffix(".html")
                yield f"{stem}.csv", csv_bytes(mistakes)

    def zipped(self) -> bytes:
        return zipped(self.files())


@dataclass(frozen=True)
class Reports(ReportSet):
    """The reports on one question."""

    diagnosis: Diagnosis
    decisions: Sequence[Decision] = ()
    since: Sequence[str] = ()
    """What has changed in the project after this fit."""
    more_sources: Sequence[Source] = ()
    """All the project's sources, also those outside this fit, so that a person's report can hide their
    names."""

    @property
    def sources(self) -> Sequence[str]:
        return self.diagnosis.votes.sources

    @property
    def everyone(self) -> list[Source | str]:
        return [*self.diagnosis.votes.roster.members, *self.diagnosis.settings.exclude, *self.more_sources]

    def team(self) -> str:
        diagnosis, votes = self.diagnosis, self.diagnosis.votes
        ranked = diagnosis.sources.assign(league=diagnosis.ranking.league).sort_values(
            ["league", "rank", "source"]
        )
        return render(
            "team.html",
            diagnosis=diagnosis,
            since=self.since,
            verdict=diagnosis.once(judge),
            headlines=[each for each in _headlines(diagnosis) if each],
            agreement=agreement_section({"": Study(votes)}, len(diagnosis.settings.exclude)),
            examples=_examples(votes),
            stand_ins=stand_in_section(diagnosis.stand_ins, worst_first=diagnosis.ranking.worst_first),
            guidelines=_rows(self.guidelines()),
            sources=_rows(ranked),
            rounds=self._last_two_rounds(),
        )

    def guidelines(self) -> pd.DataFrame:
        return guideline_list(self.diagnosis.votes, self.decisions)

    def mistakes(self, source: str) -> pd.DataFrame | None:
        kind = self.diagnosis.kinds[self.sources.index(source)]
        return None if kind == "person" else mistake_list(self.diagnosis.review, source)

    def person(self, source: str, batch: str | None = None) -> str:
        return self.person_with(Discretion(source, self._names), source, batch)

    def person_with(self, discretion: Discretion, source: str, batch: str | None) -> str:
        review = self.diagnosis.once(batch_review, batch)
        return annotator_report(review, source, discretion, self.decisions, self.since, batch)

    @cached_property
    def _names(self) -> NameIndex:
        return NameIndex(self.everyone)

    def _last_two_rounds(self) -> dict[str, object] | None:
        names = round_names(self.diagnosis.votes.batches)[-2:]
        if len(names) < 2:
            return None
        table = rounds.source_changes(rounds.Rounds.of_batches(self.diagnosis.review.checks, *names))
        said = f"{rounds.headline(table)} {rounds.team_move(table)}"
        compared = table[table["outcome"] != rounds.TOO_FEW]
        return {"names": names, "headline": said, "changes": _rows(compared)}


def _examples(votes: Votes) -> Callable[[Rows], str]:
    """Names the first few of a finding's items."""
    return lambda items: ", ".join(votes.items.names[item] for item in items[:EXAMPLES])


def _headlines(diagnosis: Diagnosis) -> list[Message | None]:
    lead = headlines.ranking_headline(diagnosis, diagnosis.settings.assumes.rank_by)
    if len(diagnosis.votes.sources) == 1:
        return [*lead, one_source.main_mistake(diagnosis)]
    return [
        *lead,
        headlines.uneven_work(diagnosis),
        known.basis(diagnosis),
        headlines.groups(diagnosis),
        known.label_accuracy(diagnosis),
    ]


def report_paths(sources: Sequence[str]) -> dict[str, str]:
    """Where each source's report goes. Sources whose names give the same file name are numbered."""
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
    number = f"-{copy}" if copy > 1 else ""
    return f"feedback-{file_stem(source)}{number}.html"


def _rows(table: pd.DataFrame) -> list[tuple[object, ...]]:
    """The table for a template: named rows, with None for what is missing."""
    return list(table.astype(object).where(table.notna(), None).itertuples(index=False))
