"""Reports that cover several questions: an overview, and then each question's own report."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import pandas as pd
from markupsafe import Markup

from eotdash.analysis.coaching.feedback import batches_of, feedback
from eotdash.analysis.coaching.meetings import batch_review
from eotdash.analysis.coaching.privacy import Discretion, NameIndex
from eotdash.analysis.groups.stand_ins.verdicts import StandIns
from eotdash.analysis.questions import MARKS, QuestionGrid, stacked, standings
from eotdash.analysis.sources.ranking import STRONGER, WEAKER
from eotdash.message import Message
from eotdash.reports.agreement import stand_ins
from eotdash.reports.render import render
from eotdash.reports.team import Reports, ReportSet

MOST_COLUMNS = 12
"""So many sources fit across a printed page."""
MOST_NAMED = 3
"""So many sources get a sentence in the overview."""


def overview_headline(overview: QuestionGrid) -> Iterator[Message]:
    """Where the sources agree least, and then who is weak on which question."""
    alphas = overview.alphas.dropna().sort_values()
    if overview.disputed:
        yield Message("The sources agree little more than chance on {names:5}.", names=overview.disputed)
    elif len(alphas) > 1:
        said = "The sources agree most on {best} (alpha {high:.2f}), and least on {worst} ({low:.2f})."
        yield Message(
            said, best=alphas.index[-1], high=alphas.iloc[-1], worst=alphas.index[0], low=alphas.iloc[0]
        )
    if overview.lopsided:
        said = "On {names:5}, nearly all votes are for one class: what they don't agree on is the exceptions."
        yield Message(said, names=overview.lopsided)
    for source, (strong, weak) in islice(overview.uneven.items(), MOST_NAMED):
        if strong:
            said = "{source} is clearly stronger on {strong:3}, but weaker on {weak:3}."
        else:
            said = "{source} is clearly weaker on {weak:3}."
        yield Message(said, source=source, strong=strong, weak=weak)
    if not overview.uneven:
        yield Message("No source is clearly weaker than the middle on any question.")


def together(reports: Mapping[str, Reports], unfitted: Sequence[str] = ()) -> ReportSet:
    """The reports on these questions as one set. A form's only question has no name."""
    return reports[""] if "" in reports else FormReports(reports, unfitted)


@dataclass(frozen=True)
class FormReports(ReportSet):
    """The reports on several questions."""

    questions: Mapping[str, Reports]
    unfitted: Sequence[str] = ()

    @cached_property
    def sources(self) -> Sequence[str]:
        return list(dict.fromkeys(source for each in self.questions.values() for source in each.sources))

    def guidelines(self) -> pd.DataFrame:
        table = stacked({name: each.guidelines() for name, each in self.questions.items()})
        return table[[*table.columns[1:], "question"]]

    def mistakes(self, source: str) -> pd.DataFrame | None:
        own = {name: each.mistakes(source) for name, each in self.questions.items() if source in each.sources}
        lists = {name: table for name, table in own.items() if table is not None}
        return stacked(lists) if lists else None

    def team(self) -> str:
        overview = QuestionGrid(stacked({name: standings(r.diagnosis) for name, r in self.questions.items()}))
        assessed = overview.table.dropna(subset="health")
        form = {name: each.diagnosis.votes for name, each in self.questions.items()}
        return render(
            "team_questions.html",
            since=(),
            headline=list(overview_headline(overview)),
            alphas=overview.alphas.dropna().to_dict(),
            sources=overview.sources(MOST_COLUMNS),
            all_sources=len(self.sources),
            cells={(row.question, row.source): row for row in assessed.itertuples()},
            marks=MARKS,
            kinds={STRONGER: "stronger", WEAKER: "weaker"},
            unfitted=self.unfitted,
            stand_ins=stand_ins.sentences(StandIns.of_form(form)),
            sections=[(name, _main(each.team())) for name, each in self.questions.items()],
        )

    def person(self, source: str, batch: str | None = None) -> str:
        """A person's report on the questions that they answered, in that batch if one is given."""
        discretion = Discretion(source, self._names)
        called = discretion.questions(list(self.questions))
        sections = []
        for name, each in self.questions.items():
            if source in each.sources and batch in (None, *batches_of(each.diagnosis.votes, source)):
                summary = feedback(each.diagnosis.once(batch_review, batch), source).summary
                sections.append((called[name], summary, _main(each.person_with(discretion, source, batch))))
        return render("annotator_questions.html", since=(), source=source, sections=sections)

    @cached_property
    def _names(self) -> NameIndex:
        return NameIndex({source for each in self.questions.values() for source in each.everyone})


def _main(report: str) -> Markup:
    """A report without its title and footer. Users' text is escaped, so these tags are the template's."""
    return Markup(report.partition("<main>")[2].rpartition("</main>")[0])
