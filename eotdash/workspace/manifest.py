"""project.json: what a project holds. A change takes effect when this one file is replaced."""

import re
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Self

from eotdash.settings import Settings
from eotdash.workspace.files import Record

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
class Manifest:
    name: str
    opened: str
    votes: str
    settings: Settings
    fits: tuple[SavedFit, ...] = ()
    shown: int | None = None
    """The number of the fit that the pages show."""
    unfinished: bool = False
    """A fit was started and has not been saved."""

    def to_json(self) -> Record:
        return asdict(self)

    @classmethod
    def from_json(cls, record: Record) -> Self:
        return cls(
            name=str(record["name"]),
            opened=_time(record["opened"]),
            votes=_file_name(record["votes"]),
            settings=Settings.from_json(record["settings"]),
            fits=tuple(SavedFit.from_json(fit) for fit in record["fits"]),
            shown=None if record["shown"] is None else int(record["shown"]),
            unfinished=bool(record["unfinished"]),
        )

    def files(self) -> list[str]:
        """Every file of the project, relative to its folder."""
        votes = sorted({self.votes, *(fit.request.votes for fit in self.fits)})
        stems = [f"votes/{name}" for name in votes] + [f"fits/{fit.number}" for fit in self.fits]
        return [MANIFEST, DECISIONS, *(stem + suffix for stem in stems for suffix in (".json", ".npz"))]


def _file_name(name: str) -> str:
    if not FILE_NAME.fullmatch(name):
        raise ValueError(f"{name!r} is not the name of a saved file.")
    return name


def _time(text: str) -> str:
    return datetime.fromisoformat(text).astimezone(UTC).isoformat(timespec="milliseconds")
