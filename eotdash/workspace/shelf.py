"""One person's projects: a folder of project folders."""

import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from eotdash.errors import InputError
from eotdash.readers.recipe import Recipe
from eotdash.settings import Settings
from eotdash.votes import Votes
from eotdash.workspace.disk.files import move, write_json
from eotdash.workspace.disk.manifest import (
    DECISIONS,
    FILE_NAME,
    MANIFEST,
    Manifest,
    QuestionEntry,
    key_for,
    now,
)
from eotdash.workspace.disk.stored import save_votes
from eotdash.workspace.project import Project


@dataclass(frozen=True)
class Shelf:
    folder: Path

    def projects(self) -> list[Project]:
        """Those that can be opened, the last opened first."""
        opened = {}
        for project in self._all():
            with suppress(InputError):
                opened[project] = project.manifest().opened
        return sorted(opened, key=opened.__getitem__, reverse=True)

    def refused(self) -> dict[Project, str]:
        """Those that can't be opened, each with the reason."""
        reasons = {}
        for project in self._all():
            try:
                project.manifest()
            except InputError as error:
                reasons[project] = str(error)
        return reasons

    def find(self, project_id: str) -> Project | None:
        """The id may come from an address bar. If its question is gone, the project opens at the first."""
        name, _, key = project_id.partition(".")
        if not FILE_NAME.fullmatch(name) or not (self.folder / name / MANIFEST).exists():
            return None
        project = Project(self.folder / name)
        with suppress(InputError):
            if key in project.manifest().questions:
                return replace(project, key=key)
        return project

    def create(
        self,
        votes: Votes | Mapping[str, Votes],
        name: str,
        settings: Settings | None = None,
        recipe: Recipe | None = None,
    ) -> Project:
        """Several questions come by name."""
        with self.drafting() as draft:
            questions: dict[str, QuestionEntry] = {}
            form = {"": votes} if isinstance(votes, Votes) else votes
            if len(form) == 1:
                (only,) = form.values()
                form = {"": only.with_question(replace(only.question, name="", option=()))}
            for question, each in form.items():
                key, saved = key_for(question) if questions else "", save_votes(draft.folder / "votes", each)
                questions[key] = QuestionEntry(saved, settings or Settings(), question=question, key=key)
            manifest = Manifest(self.unused_name(name), now(), questions, recipe=recipe)
            write_json(draft.folder / DECISIONS, {"decisions": []})
            write_json(draft.folder / MANIFEST, manifest.to_json())
            return self.publish(draft)

    def keep_recipe(self, project: Project, recipe: Recipe) -> None:
        """For its next round."""
        with project.locked() as manifest:
            write_json(project.folder / MANIFEST, replace(manifest, recipe=recipe).to_json())

    def delete(self, project: Project) -> None:
        """Hidden first, so that a kill part-way never leaves half a project in the list."""
        with suppress(FileNotFoundError):
            move(project.folder, self.folder / f".deleted-{project.folder.name}")
        for hidden in self.folder.glob(".deleted-*"):
            with suppress(FileNotFoundError):
                shutil.rmtree(hidden)

    def unused_name(self, name: str) -> str:
        name = name.strip() or "Untitled"
        taken = {project.name for project in self.projects()}
        candidates = [name, *(f"{name} ({number})" for number in range(2, len(taken) + 2))]
        return next(candidate for candidate in candidates if candidate not in taken)

    @contextmanager
    def drafting(self) -> Iterator[Project]:
        """An empty project folder that no list shows, and that is removed unless it is published."""
        draft = self.folder / f".draft-{secrets.token_hex(6)}"
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            for part in ("votes", "fits"):
                (draft / part).mkdir(parents=True)
        except OSError as error:
            raise InputError(
                f"Could not save in {self.folder}: {error.strerror}. Set EOTDASH_HOME to another folder."
            ) from error
        try:
            yield Project(draft)
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def publish(self, draft: Project) -> Project:
        project = Project(self.folder / secrets.token_hex(6))
        move(draft.folder, project.folder)
        return project

    def _all(self) -> list[Project]:
        found = (self.find(path.name) for path in sorted(self.folder.glob("*")) if "." not in path.name)
        return [project for project in found if project]
