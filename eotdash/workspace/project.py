"""One project, open at one of its questions: the votes, the settings and the fits."""

from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TypeVar, cast

import numpy as np

from eotdash.analysis.coaching.decisions import labelling_decisions
from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.known.given import GivenLabel, with_given
from eotdash.errors import InputError
from eotdash.message import Message
from eotdash.posterior import Posterior
from eotdash.settings import Settings
from eotdash.votes import Roster, Source, Votes
from eotdash.workspace.changes import changed, shared, what_changed
from eotdash.workspace.disk import stored
from eotdash.workspace.disk.files import part_paths
from eotdash.workspace.disk.manifest import Manifest, QuestionEntry, Request, SavedFit, key_for, keyed, now
from eotdash.workspace.disk.project_folder import ProjectFolder

Answer = TypeVar("Answer")


class Project(ProjectFolder):
    """Its methods are about the open question, unless they say otherwise."""

    def all_votes(self) -> dict[str, Votes]:
        """Each question's votes, by its name. Where there is only one, that is ""."""
        names = tuple((name, each.entry().votes) for name, each in self.questions().items())
        return dict(_all_votes(self.folder, names))

    def all_sources(self) -> set[Source]:
        """Those of every question."""
        return {source for votes in self.all_votes().values() for source in votes.roster.members}

    def change_votes(self, change: Callable[[Votes], Votes]) -> None:
        """No other tab's change can fall between reading the votes and saving them."""
        with self.locked() as manifest:
            self._write(manifest, self._with_votes(self.entry(), self.votes(), change(self.votes())))

    def change_all_votes(self, change: Callable[[Votes], Votes]) -> None:
        """Change each question alike, as for a fact about a source. A question may lack any source."""
        self.change_questions(lambda every: {name: change(votes) for name, votes in every.items()})

    def change_questions(self, change: Callable[[dict[str, Votes]], Mapping[str, Votes]]) -> None:
        """All change or none does. A new name adds a question, and one left with no vote is removed."""
        with self.locked() as manifest:
            before, questions = self.all_votes(), {}
            entries = dict(zip(before, manifest.questions.values(), strict=True))
            settings = changed(Settings(), shared(self.settings().to_json()))
            for name, votes in change(dict(before)).items():
                entry = entries.get(name) or QuestionEntry("", settings, question=name, key=key_for(name))
                if len(votes):
                    questions[entry.key] = self._with_votes(entry, before.get(name), votes)
            if "" not in questions:
                where = " on {name}, the first question" if len(before) > 1 else ""
                said = f"That would leave no vote{where}. Delete the project instead."
                raise InputError(Message(said, name=next(iter(before))))
            self._write(replace(manifest, questions=questions))

    def _with_votes(self, entry: QuestionEntry, old: Votes | None, votes: Votes) -> QuestionEntry:
        """Save the votes. Earlier fits keep theirs, and settings that no longer apply are dropped."""
        if votes is old:
            return entry
        if old is None:
            return replace(entry, votes=stored.save_votes(self.folder / "votes", votes))
        replace(self, key=entry.key)._give_decisions_ids()
        excluded = _names_now(entry.settings.exclude, old.roster, votes.roster)
        settings = replace(entry.settings, exclude=tuple(set(excluded) & set(votes.sources)))
        if votes.classes != old.classes:
            settings = replace(settings, class_balance=None)
        name = stored.save_votes(self.folder / "votes", votes, (entry.votes, old))
        return replace(entry, votes=name, settings=settings)

    def settings(self) -> Settings:
        return self.entry().settings

    def save_settings(self, settings: Settings) -> None:
        self.change_settings(**settings.to_json())

    def change_settings(self, **changes: object) -> None:
        """The other questions take them up too, but for the class balance and the sources left out."""
        with self.locked() as manifest:
            self._write(manifest, *self._with_settings(manifest, self.entry(), changes))

    def _with_settings(
        self, manifest: Manifest, own: QuestionEntry, changes: Mapping[str, object]
    ) -> list[QuestionEntry]:
        others = [each for each in manifest.questions.values() if each.key != own.key]
        return [
            replace(own, settings=changed(own.settings, changes)),
            *(replace(each, settings=changed(each.settings, shared(changes))) for each in others),
        ]

    def request(self, changes: Mapping[str, object] | None = None) -> Request:
        """What a fit started now would be made from, with any changes to the settings."""
        entry = self.entry()
        return Request(entry.votes, changed(entry.settings, changes or {}))

    def add_fit(self, request: Request, posterior: Posterior, keep: Collection[str] = ()) -> SavedFit:
        """Save a fit and show it. The settings named in `keep` become the project's own with it."""
        with self.locked() as manifest:
            entry = self.entry()
            saved = SavedFit(max((fit.number for fit in entry.fits), default=0) + 1, now(), request)
            stored.save_posterior(_stem(self, saved), posterior)
            entry = replace(entry, fits=(*entry.fits, saved), shown=saved.number)
            changes = {name: getattr(request.settings, name) for name in keep}
            if "exclude" in changes:  # Another tab may have renamed or removed a source meanwhile.
                changes["exclude"] = tuple(set(self.left_out_of(saved)) & set(self.votes().sources))
            self._write(replace(manifest, unfinished=False), *self._with_settings(manifest, entry, changes))
            return saved

    def fits(self) -> tuple[SavedFit, ...]:
        """The history, oldest first. `diagnosis` opens one."""
        return self.entry().fits

    def shown_fit(self) -> SavedFit | None:
        entry = self.entry()
        return next((fit for fit in entry.fits if fit.number == entry.shown), None)

    def shown_fits(self) -> dict[str, tuple["Project", SavedFit]]:
        """The fit on show of every question that has one, by the question's name."""
        return {name: (each, saved) for name, each in self.questions().items() if (saved := each.shown_fit())}

    def go_back_to(self, saved: SavedFit) -> None:
        """Show an earlier fit, and take up its settings again if the votes are still the same."""
        with self.locked() as manifest:
            entry = self.entry()
            if stored.same_to_a_fit(entry.votes, saved.request.votes):
                entry = replace(entry, settings=self.renamed(saved.request).settings)
            self._write(manifest, replace(entry, shown=saved.number))

    def delete_fit(self, saved: SavedFit) -> None:
        """Delete any but the shown fit and the newest, whose number must never come round again."""
        with self.locked() as manifest:
            entry = self.entry()
            if saved.number in (entry.shown, entry.fits[-1].number):
                raise InputError("The fit on show and the newest fit can't be deleted.")
            self._write(manifest, replace(entry, fits=tuple(fit for fit in entry.fits if fit != saved)))
            for path in part_paths(_stem(self, saved)):
                path.unlink(missing_ok=True)

    def diagnosis(self, saved: SavedFit, meetings: bool = True) -> Diagnosis:
        """With the labels that are known now, which no fit depends on. `meetings` adds what those decided."""
        return _diagnosis(self, saved, *self._known_now(saved, meetings))

    def once(self, saved: SavedFit, ask: Callable[[Diagnosis], Answer]) -> Answer:
        """A small answer about a diagnosis, kept for longer: few of those fit in memory at once."""
        return cast(Answer, _answer(ask, self, saved, *self._known_now(saved, True)))

    def _known_now(self, saved: SavedFit, meetings: bool) -> tuple[str, tuple[GivenLabel, ...]]:
        current = self.entry().votes
        votes = current if stored.same_to_a_fit(current, saved.request.votes) else saved.request.votes
        decided = [
            GivenLabel(each.item, each.label, random=False, meeting=each.source)
            for each in (labelling_decisions(self.decisions()) if meetings else ())
        ]
        # What was decided with the annotator and the votes in view holds over a first, blind answer.
        return votes, (*self.given_labels(), *decided)

    def changes_since(self, saved: SavedFit) -> list[str]:
        return what_changed(self.renamed(saved.request), self.request())

    def left_out_of(self, saved: SavedFit) -> tuple[str, ...]:
        """The sources that a fit was made without, under the names that they have now."""
        return self.renamed(saved.request).settings.exclude

    def renamed(self, request: Request) -> Request:
        """An earlier request, with the sources that it leaves out under the names that they have now."""
        if not request.settings.exclude:
            return request
        then, today = self.votes_named(request.votes).roster, self.votes().roster
        excluded = _names_now(request.settings.exclude, then, today)
        return replace(request, settings=replace(request.settings, exclude=excluded))

    def needs_a_fit(self) -> bool:
        saved = self.shown_fit()
        return saved is None or bool(self.changes_since(saved))


def _names_now(names: Collection[str], then: Roster, today: Roster) -> tuple[str, ...]:
    """Today's names for sources that had these. One that has gone keeps its old name."""
    id_of = dict(zip(then.names, then.ids, strict=True))
    name_of = dict(zip(today.ids, today.names, strict=True))
    return tuple(name_of.get(id_of.get(name, name), name) for name in names)


def _stem(project: Project, saved: SavedFit) -> Path:
    return project.folder / "fits" / keyed(saved.number, project.key)


# Votes and fits never change once the manifest names them, so what follows from them can be kept.
@lru_cache(maxsize=2)
def _all_votes(folder: Path, names: tuple[tuple[str, str], ...]) -> dict[str, Votes]:
    return {question: Project(folder).votes_named(name) for question, name in names}


@lru_cache(maxsize=4)
def _as_fitted(project: Project, saved: SavedFit) -> Diagnosis:
    votes = project.votes_named(saved.request.votes).without_sources(saved.request.settings.exclude)
    return stored.load_fit(votes, *part_paths(_stem(project, saved)))


@lru_cache(maxsize=8)
def _diagnosis(project: Project, saved: SavedFit, name: str, given: tuple[GivenLabel, ...]) -> Diagnosis:
    votes, fitted = project.votes_named(name), _as_fitted(project, saved)
    # The fit may leave sources out, and those that it has may have been renamed since.
    roster = votes.roster.only(np.isin(votes.roster.ids, fitted.votes.roster.ids))
    told = replace(fitted.votes, items=votes.items, roster=roster, question=votes.question, known=votes.known)
    return replace(fitted, votes=with_given(told, given))


@lru_cache(maxsize=2048)
def _answer(ask: Callable[[Diagnosis], object], *which: Hashable) -> object:
    return ask(_diagnosis(*which))
