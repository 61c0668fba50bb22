"""One person's projects: a folder of project folders."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from eotdash.errors import InputError
from eotdash.settings import Settings
from eotdash.votes import Votes
from eotdash.workspace.files import move, write_json
from eotdash.workspace.manifest import DECISIONS, FILE_NAME, MANIFEST, Manifest, now
from eotdash.workspace.project import Project
from eotdash.workspace.stored import save_votes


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
        """The id may come from an address bar."""
        found = FILE_NAME.fullmatch(project_id) and (self.folder / project_id / MANIFEST).exists()
        return Project(self.folder / project_id) if found else None

    def create(self, votes: Votes, name: str, settings: Settings | None = None) -> Project:
        with self.drafting() as draft:
            votes_name = save_votes(draft.folder / "votes", votes)
            manifest = Manifest(self.unused_name(name), now(), votes_name, settings or Settings())
            write_json(draft.folder / DECISIONS, {"decisions": []})
            write_json(draft.folder / MANIFEST, manifest.to_json())
            return self.publish(draft)

    def delete(self, project: Project) -> None:
        """Hidden first, so that a kill part-way never leaves half a project in the list."""
        with suppress(FileNotFoundError):
            move(project.folder, self.folder / f".deleted-{project.id}")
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
        found = (self.find(path.name) for path in sorted(self.folder.glob("*")))
        return [project for project in found if project]
