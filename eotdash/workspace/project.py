"""One project's folder. Every change is on disk when its method returns."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from filelock import FileLock

from eotdash.analysis.coaching.decisions import Decision, corrected_labels
from eotdash.analysis.diagnosis import Diagnosis
from eotdash.analysis.gold.checking import Verdict, with_verdicts
from eotdash.errors import InputError
from eotdash.posterior import Posterior
from eotdash.settings import Settings
from eotdash.votes import Votes
from eotdash.workspace import stored
from eotdash.workspace.changes import what_changed
from eotdash.workspace.files import part_paths, read_json, reading, write_json
from eotdash.workspace.manifest import DECISIONS, MANIFEST, Manifest, Request, SavedFit, now

# A file of votes or a fit never changes once the manifest names it.
_load_votes = lru_cache(maxsize=8)(stored.load_votes)


@dataclass(frozen=True)
class Project:
    """Holds no state of its own, so that any number of tabs and processes may share the folder."""

    folder: Path

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def name(self) -> str:
        return self.manifest().name

    def manifest(self) -> Manifest:
        if not (self.folder / MANIFEST).exists():
            raise InputError("This project has been deleted.")
        with reading("The project"):
            return Manifest.from_json(read_json(self.folder / MANIFEST))

    def rename(self, name: str) -> None:
        if not name.strip():
            raise InputError("A project needs a name.")
        self._update(name=name.strip())

    def mark_opened(self) -> None:
        self._update(opened=now())

    def votes(self) -> Votes:
        return self.votes_named(self.manifest().votes)

    def votes_named(self, name: str) -> Votes:
        return _load_votes(*part_paths(self.folder / "votes" / name))

    def change_votes(self, change: Callable[[Votes], Votes]) -> None:
        """No other tab's change can fall between reading the votes and saving them.

        Earlier fits keep the votes they were made from. Settings that no longer apply are dropped.
        """
        with self.locked() as manifest:
            votes = change(self.votes())
            settings = manifest.settings
            settings = replace(settings, exclude=tuple(set(settings.exclude) & set(votes.sources)))
            if votes.classes != self.votes().classes:
                settings = replace(settings, class_balance=None)
            name = stored.save_votes(self.folder / "votes", votes, (manifest.votes, self.votes()))
            self._write(replace(manifest, votes=name, settings=settings))

    def settings(self) -> Settings:
        return self.manifest().settings

    def save_settings(self, settings: Settings) -> None:
        self._update(settings=settings)

    def change_settings(self, **changes: Any) -> None:
        with self.locked() as manifest:
            self._write(replace(manifest, settings=replace(manifest.settings, **changes)))

    def decisions(self) -> list[Decision]:
        """Oldest first."""
        with reading("The list of decisions"):
            return [Decision.from_json(record) for record in read_json(self.folder / DECISIONS)["decisions"]]

    def record(self, decision: Decision, rewording: Decision | None = None) -> None:
        """A note is saved as it is typed. It takes the place of `rewording`, if that is still the latest."""
        with self.locked():
            made = self.decisions()
            if made[-1:] == [rewording]:
                made.pop()
            self._write_log("decisions", [*made, decision])

    def undo(self, decision: Decision | None = None) -> Decision | None:
        """Take back this decision, or the latest. Returns the one taken back, if there was one."""
        with self.locked():
            decisions = self.decisions()
            matches = [index for index, made in enumerate(decisions) if decision in (None, made)]
            if not matches:
                return None
            undone = decisions.pop(matches[-1])
            self._write_log("decisions", decisions)
            return undone

    def verdicts(self) -> list[Verdict]:
        """The answers given on Check, oldest first."""
        with reading("The list of checked items"):
            return [Verdict(**record) for record in read_json(self.folder / DECISIONS).get("verdicts", [])]

    def change_verdicts(self, change: Callable[[list[Verdict]], list[Verdict]]) -> None:
        with self.locked():
            self._write_log("verdicts", change(self.verdicts()))

    def request(self) -> Request:
        """What a fit started now would be made from."""
        manifest = self.manifest()
        return Request(manifest.votes, manifest.settings)

    def mark_unfinished(self, unfinished: bool) -> None:
        self._update(unfinished=unfinished)

    def add_fit(self, request: Request, posterior: Posterior) -> SavedFit:
        with self.locked() as manifest:
            saved = SavedFit(max((fit.number for fit in manifest.fits), default=0) + 1, now(), request)
            stored.save_posterior(self.folder / "fits" / str(saved.number), posterior)
            self._write(replace(manifest, fits=(*manifest.fits, saved), shown=saved.number, unfinished=False))
            return saved

    def fits(self) -> tuple[SavedFit, ...]:
        """The history, oldest first. `diagnosis` opens one."""
        return self.manifest().fits

    def shown_fit(self) -> SavedFit | None:
        manifest = self.manifest()
        return next((fit for fit in manifest.fits if fit.number == manifest.shown), None)

    def go_back_to(self, saved: SavedFit) -> None:
        """Show an earlier fit, and take up its settings again if the votes are still the same."""
        with self.locked() as manifest:
            same = stored.same_to_a_fit(manifest.votes, saved.request.votes)
            settings = saved.request.settings if same else manifest.settings
            self._write(replace(manifest, shown=saved.number, settings=settings))

    def delete_fit(self, saved: SavedFit) -> None:
        """Any but the shown fit and the newest, whose number must never come round again."""
        with self.locked() as manifest:
            if saved.number in (manifest.shown, manifest.fits[-1].number):
                raise InputError("The fit on show and the newest fit can't be deleted.")
            self._write(replace(manifest, fits=tuple(fit for fit in manifest.fits if fit != saved)))
            for path in self.folder.glob(f"fits/{saved.number}.*"):
                path.unlink()

    def diagnosis(self, saved: SavedFit, meetings: bool = True) -> Diagnosis:
        """With the labels that are known now, which no fit depends on. `meetings` adds what those decided."""
        current = self.manifest().votes
        votes = current if stored.same_to_a_fit(current, saved.request.votes) else saved.request.votes
        corrected = corrected_labels(self.decisions()) if meetings else {}
        # What was decided with the annotator and the votes in view holds over a first, blind answer.
        verdicts = *self.verdicts(), *(Verdict(item, label, False) for item, label in corrected.items())
        return _diagnosis(self, saved, votes, verdicts)

    def changes_since(self, saved: SavedFit) -> list[str]:
        return what_changed(saved.request, self.request())

    @contextmanager
    def locked(self) -> Iterator[Manifest]:
        self.manifest()  # A deleted project, or one from a newer version, must not gain a lock file.
        with FileLock(self.folder / ".lock"):
            yield self.manifest()

    def _update(self, **changes: Any) -> None:
        with self.locked() as manifest:
            self._write(replace(manifest, **changes))

    def _write(self, manifest: Manifest) -> None:
        write_json(self.folder / MANIFEST, manifest.to_json())

    def _write_log(self, name: str, entries: Sequence[Decision] | Sequence[Verdict]) -> None:
        path = self.folder / DECISIONS
        write_json(path, read_json(path) | {name: [asdict(entry) for entry in entries]})


@lru_cache(maxsize=4)
def _as_fitted(project: Project, saved: SavedFit) -> Diagnosis:
    votes = project.votes_named(saved.request.votes).without_sources(saved.request.settings.exclude)
    return stored.load_fit(votes, *part_paths(project.folder / "fits" / str(saved.number)))


@lru_cache(maxsize=8)
def _diagnosis(project: Project, saved: SavedFit, name: str, verdicts: tuple[Verdict, ...]) -> Diagnosis:
    votes, fitted = project.votes_named(name), _as_fitted(project, saved)
    about_items = {field: getattr(votes, field) for field in stored.UNSEEN_BY_A_FIT}
    return replace(fitted, votes=with_verdicts(replace(fitted.votes, **about_items), verdicts))
