"""project.json: what a project holds. A change takes effect when this one file is replaced."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Self

from eotdash.readers.recipe import Recipe
from eotdash.settings import Settings
from eotdash.workspace.disk.files import Record

MANIFEST = "project.json"
DECISIONS = "decisions.json"
"""The log of meetings' decisions, and that of the answers given on Check."""
FILE_NAME = re.compile(r"[0-9a-f][0-9a-f-]{0,63}")
"""Names in a manifest become paths, so they may hold nothing else."""


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


@dataclass(frozen=True)
class Request:
    """Everything that a fit depends on."""

    votes: str
    settings: Settings

    @classmethod
    def from_json(cls, record: Record) -> Self:
        settings = Settings.from_json(record["settings"])
        return cls(_file_name(record["votes"]), settings)


@dataclass(frozen=True)
class SavedFit:
    """One line of a project's history."""

    number: int
    finished: str
    request: Request

    @classmethod
    def from_json(cls, record: Record) -> Self:
        return cls(int(record["number"]), _time(record["finished"]), Request.from_json(record["request"]))


@dataclass(frozen=True)
class QuestionEntry:
    """One question's votes, settings and fits."""

    votes: str
    settings: Settings
    fits: tuple[SavedFit, ...] = ()
    shown: int | None = None
    """The number of the fit that the pages show."""
    question: str = ""
    """Its name, where the project has several."""
    key: str = ""
    """Stands for the name in files and addresses. The first question has none."""

    @classmethod
    def from_json(cls, record: Record) -> Self:
        return cls(
            votes=_file_name(record["votes"]),
            settings=Settings.from_json(record["settings"]),
            fits=tuple(SavedFit.from_json(fit) for fit in record["fits"]),
            shown=None if record["shown"] is None else int(record["shown"]),
            question=str(record.get("question", "")),
            key=_file_name(record["key"]) if record.get("key") else "",
        )


def key_for(question: str) -> str:
    return hashlib.sha256(question.encode()).hexdigest()[:12]


def keyed(name: object, key: str) -> str:
    """What a question calls a thing that each has one of."""
    return f"{name}-{key}" if key else str(name)


@dataclass(frozen=True)
class Manifest:
    name: str
    opened: str
    questions: Mapping[str, QuestionEntry]
    """By key, in the form's order."""
    unfinished: bool = False
    """A fit was started and has not been saved."""
    recipe: Recipe | None = None
    """How the latest files of votes were read."""

    def to_json(self) -> Record:
        questions = [asdict(each) for each in self.questions.values()]
        return vars(self) | {"questions": questions, "recipe": self.recipe and self.recipe.to_json()}

    @classmethod
    def from_json(cls, record: Record) -> Self:
        # Format 1 has the fields of its only question at the top.
        questions = [QuestionEntry.from_json(each) for each in record.get("questions", [record])]
        if questions[0].key:
            raise ValueError("The first question is missing.")
        by_key = {each.key: each for each in questions}
        # As a mapping only. A text would be taken for a path.
        recipe = Recipe.of(dict(record["recipe"])) if record.get("recipe") else None
        return cls(str(record["name"]), _time(record["opened"]), by_key, bool(record["unfinished"]), recipe)

    def files(self) -> list[str]:
        """Every file of the project, relative to its folder."""
        stems = set()
        for key, each in self.questions.items():
            stems |= {f"votes/{name}" for name in (each.votes, *(fit.request.votes for fit in each.fits))}
            stems |= {f"fits/{keyed(fit.number, key)}" for fit in each.fits}
        return [
            MANIFEST,
            DECISIONS,
            *(stem + suffix for stem in sorted(stems) for suffix in (".json", ".npz")),
        ]


def _file_name(name: str) -> str:
    if not FILE_NAME.fullmatch(name):
        raise ValueError(f"{name!r} is not the name of a saved file.")
    return name


def _time(text: str) -> str:
    return datetime.fromisoformat(text).astimezone(UTC).isoformat(timespec="milliseconds")
