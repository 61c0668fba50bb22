"""A project's folder: its lock, manifest, votes and logs. A change is on disk when its method returns."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Self

from filelock import FileLock

from eotdash.analysis.coaching.decisions import Decision, with_decision
from eotdash.analysis.known.given import GivenLabel
from eotdash.errors import InputError
from eotdash.votes import Votes
from eotdash.workspace.disk import decision_records, stored
from eotdash.workspace.disk.files import (
    Record,
    parse_json,
    part_paths,
    patiently,
    read_json,
    reading,
    write_json,
)
from eotdash.workspace.disk.manifest import DECISIONS, MANIFEST, Manifest, QuestionEntry, keyed, now

# A file of votes never changes once the manifest names it.
_load_votes = lru_cache(maxsize=8)(stored.load_votes)


@dataclass(frozen=True)
class ProjectFolder:
    """Holds no state of its own, so that any number of tabs and processes may share the folder."""

    folder: Path
    key: str = ""
    """The question that it is open at."""

    @property
    def id(self) -> str:
        """Names the project and the question, so an address or a widget's key that holds it has both."""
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
        if len(every) == 1:
            return {"": replace(self, key="")}
        return {each.question: replace(self, key=key) for key, each in every.items()}

    def rename(self, name: str) -> None:
        if not name.strip():
            raise InputError("A project needs a name.")
        with self.locked() as manifest:
            self._write(replace(manifest, name=name.strip()))

    def mark_opened(self) -> None:
        with self.locked() as manifest:
            self._write(replace(manifest, opened=now()))

    def mark_unfinished(self, unfinished: bool) -> None:
        with self.locked() as manifest:
            self._write(replace(manifest, unfinished=unfinished))

    def votes(self) -> Votes:
        return self.votes_named(self.entry().votes)

    def votes_named(self, name: str) -> Votes:
        return _load_votes(*part_paths(self.folder / "votes" / name))

    def decisions(self) -> list[Decision]:
        """What the meetings decided, oldest first."""
        with reading("The list of decisions"):
            records = self._log("decisions")
            if any(map(decision_records.goes_by_name, records)):
                return decision_records.from_named_records(records, self.votes())
            return list(map(decision_records.from_record, records))

    def record(self, decision: Decision) -> None:
        with self.locked():
            self._write_decisions(with_decision(self.decisions(), decision))

    def undo(self, decision: Decision | None = None) -> Decision | None:
        """Take back this decision, or the latest. Returns the one taken back, if there was one."""
        with self.locked():
            decisions = self.decisions()
            matches = [index for index, made in enumerate(decisions) if decision in (None, made)]
            if not matches:
                return None
            undone = decisions.pop(matches[-1])
            self._write_decisions(decisions)
            return undone

    def given_labels(self) -> list[GivenLabel]:
        """The answers given on Check, oldest first."""
        with reading("The list of checked items"):
            return [GivenLabel(**record) for record in self._log("verdicts")]

    def change_given_labels(self, change: Callable[[list[GivenLabel]], list[GivenLabel]]) -> None:
        with self.locked():
            self._write_log("verdicts", [asdict(each) for each in change(self.given_labels())])

    @contextmanager
    def locked(self) -> Iterator[Manifest]:
        self.manifest()  # A deleted project, or one from a newer version, must not gain a lock file.
        with FileLock(self.folder / ".lock"):
            yield self.manifest()

    def _write(self, manifest: Manifest, *changed: QuestionEntry) -> None:
        questions = {**manifest.questions, **{each.key: each for each in changed}}
        write_json(self.folder / MANIFEST, replace(manifest, questions=questions).to_json())

    def _log(self, name: str) -> list[Record]:
        return list(read_json(self.folder / DECISIONS).get(keyed(name, self.key), []))

    def _write_log(self, name: str, records: list[Record]) -> None:
        path = self.folder / DECISIONS
        write_json(path, read_json(path) | {keyed(name, self.key): records})

    def _write_decisions(self, decisions: Sequence[Decision]) -> None:
        self._write_log("decisions", list(map(decision_records.to_record, decisions)))

    def _give_decisions_ids(self) -> None:
        """Save any that an older format keeps by name again, before a change of the votes moves the names."""
        with reading("The list of decisions"):
            by_name = any(map(decision_records.goes_by_name, self._log("decisions")))
        if by_name:
            self._write_decisions(self.decisions())


@lru_cache(maxsize=16)
def _parsed(content: bytes) -> Manifest:
    """A page may ask for it several times for each question."""
    return Manifest.from_json(parse_json(content))
