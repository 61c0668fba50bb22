"""A project's folder: its lock, its manifest and its logs. A change is on disk when its method returns."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from filelock import FileLock

from eotdash.analysis.coaching.decisions import Decision
from eotdash.analysis.known.checking import Verdict
from eotdash.errors import InputError
from eotdash.workspace.disk.files import Record, parse_json, patiently, read_json, reading, write_json
from eotdash.workspace.disk.manifest import DECISIONS, MANIFEST, Manifest, QuestionEntry, keyed, now


@dataclass(frozen=True)
class ProjectFolder:
    """Holds no state of its own, so that any number of tabs and processes may share the folder."""

    folder: Path
    key: str = ""
    """The question that it is open at."""

    @property
    def id(self) -> str:
        """Of the project and the question, so an address or a widget's key that holds it has both."""
        return f"{self.folder.name}.{self.key}" if self.key else self.folder.name

    @property
    def name(self) -> str:
        return self.manifest().name

    @property
    def question(self) -> str:
        """The open one's name, or "" where there is only one."""
        return self.entry().question if len(self.manifest().questions) > 1 else ""

    def manifest(self) -> Manifest:
        if not (self.folder / MANIFEST).exists():
            raise InputError("This project has been deleted.")
        with reading("The project"):
            return _parsed(patiently(Path.read_bytes)(self.folder / MANIFEST))

    def entry(self) -> QuestionEntry:
        """What the manifest has about the open question."""
        if (found := self.manifest().questions.get(self.key)) is None:
            raise InputError("This question has been removed from the project.")
        return found

    def questions(self) -> dict[str, Self]:
        """The project, open at each of its questions. Where there is only one, its name is ""."""
        every = self.manifest().questions
        return {
            each.question if len(every) > 1 else "": replace(self, key=key) for key, each in every.items()
        }

    def rename(self, name: str) -> None:
        if not name.strip():
            raise InputError("A project needs a name.")
        self._update(name=name.strip())

    def mark_opened(self) -> None:
        self._update(opened=now())

    def mark_unfinished(self, unfinished: bool) -> None:
        self._update(unfinished=unfinished)

    def decisions(self) -> list[Decision]:
        """Oldest first."""
        with reading("The list of decisions"):
            return [Decision.from_json(record) for record in self._log("decisions")]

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
            return [Verdict(**record) for record in self._log("verdicts")]

    def change_verdicts(self, change: Callable[[list[Verdict]], list[Verdict]]) -> None:
        with self.locked():
            self._write_log("verdicts", change(self.verdicts()))

    @contextmanager
    def locked(self) -> Iterator[Manifest]:
        self.manifest()  # A deleted project, or one from a newer version, must not gain a lock file.
        with FileLock(self.folder / ".lock"):
            yield self.manifest()

    def _update(self, **changes: Any) -> None:
        with self.locked() as manifest:
            self._write(replace(manifest, **changes))

    def _write(self, manifest: Manifest, *changed: QuestionEntry) -> None:
        questions = {**manifest.questions, **{each.key: each for each in changed}}
        write_json(self.folder / MANIFEST, replace(manifest, questions=questions).to_json())

    def _log(self, name: str) -> list[Record]:
        return list(read_json(self.folder / DECISIONS).get(keyed(name, self.key), []))

    def _write_log(self, name: str, entries: Sequence[Decision] | Sequence[Verdict]) -> None:
        path = self.folder / DECISIONS
        write_json(path, read_json(path) | {keyed(name, self.key): [asdict(entry) for entry in entries]})


@lru_cache(maxsize=16)
def _parsed(content: bytes) -> Manifest:
    """A page may ask for it several times for each question."""
    return Manifest.from_json(parse_json(content))
