"""A set of files in a folder of the user's. It replaces only its own earlier files, and all at once."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import BaseFileLock, FileLock

from eotdash.errors import InputError
from eotdash.workspace.disk.files import move, reading, replacing


@dataclass(frozen=True)
class FileSet:
    folder: Path
    kind: str
    """Sets of different kinds may share a folder."""
    marks: Mapping[str, bytes | None]
    """By glob, what such a file holds. Format 1 kept no record of its files, so they are known by this."""

    def check(self, names: Iterable[str], inputs: Collection[Path] = ()) -> None:
        """Refuses, having changed nothing, unless files of these names can be written."""
        own = self._own_files()
        names = {*names, *own}
        for name in names:
            path = self.folder / name
            if path.exists() and any(given.exists() and path.samefile(given) for given in inputs):
                raise InputError(f"{path} is an input, and would be replaced. Choose another folder.")
            if name not in own and (path.exists() or path.is_symlink()):
                raise InputError(
                    f"{path} would be replaced, and eotdash did not write it, or it has been changed since. "
                    "Move it, or choose another folder."
                )
        for folder in {self.folder, *((self.folder / name).parent for name in names)}:
            with self._writing():
                tempfile.TemporaryFile(dir=next(filter(Path.exists, (folder, *folder.parents)))).close()

    def write(self, files: Iterable[tuple[str, bytes]]) -> None:
        """The files are drafted out of sight. One rename then makes them the set that `path` reads."""
        with self._writing():
            self.folder.mkdir(parents=True, exist_ok=True)
            with self._lock():
                self._finish()
                draft = self._hidden("draft")
                shutil.rmtree(draft, ignore_errors=True)
                try:
                    self._fill(draft, files)
                    move(draft, self._hidden("ready"))
                finally:
                    shutil.rmtree(draft, ignore_errors=True)
                self._finish()

    @contextmanager
    def at_rest(self) -> Iterator[None]:
        """Wait for any writer, and keep the next one waiting. Reading changes nothing in the folder."""
        with ExitStack() as held:
            # With no lock file there has been no writer. A folder may also be for reading only.
            with suppress(OSError):
                if self._hidden("lock").exists():
                    held.enter_context(self._lock())
            yield

    def path(self, name: str) -> Path:
        """Where a file of the newest whole set is, even after a kill while they were being moved in."""
        waiting = (self._hidden(stage) / name for stage in ("ready", "moving"))
        return next(filter(Path.exists, waiting), self.folder / name)

    def _fill(self, draft: Path, files: Iterable[tuple[str, bytes]]) -> None:
        """Write the files, and the record of their hashes."""
        record = {}
        for name, content in files:
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            with replacing(draft / name) as file:
                file.write(content)
            record[name] = hashlib.sha256(content).hexdigest()
        self.check(record)
        with replacing(draft / self._record.name) as file:
            file.write(json.dumps(record, indent=2).encode())

    def _lock(self) -> BaseFileLock:
        """One that the thread which holds it may take again."""
        return FileLock(self._hidden("lock").absolute(), is_singleton=True)

    def _finish(self) -> None:
        """Move a ready set into place. Every old file goes before a new one comes, so they never mix."""
        ready, moving = self._hidden("ready"), self._hidden("moving")
        if ready.exists():
            for name in self._own_files():
                (self.folder / name).unlink()
                for parent in Path(name).parents[:-1]:
                    with suppress(OSError):  # It holds more.
                        (self.folder / parent).rmdir()
            move(ready, moving)
        if moving.exists():
            for file in sorted(filter(Path.is_file, moving.rglob("*"))):
                target = self.folder / file.relative_to(moving)
                target.parent.mkdir(parents=True, exist_ok=True)
                move(file, target)
            shutil.rmtree(moving)

    def _own_files(self) -> set[str]:
        """The files that are still as eotdash wrote them."""
        found = {
            path.relative_to(self.folder).as_posix(): (path, mark)
            for pattern, mark in self.marks.items()
            for path in self.folder.glob(pattern)
            if path.is_file() and not path.is_symlink()
        }
        if not self._record.exists():
            return {name for name, (path, mark) in found.items() if mark and mark in path.read_bytes()}
        with reading(str(self._record)):
            record = json.loads(self._record.read_bytes())
            return {
                name
                for name, (path, _) in found.items()
                if name in record and record[name] == hashlib.sha256(path.read_bytes()).hexdigest()
            }

    @property
    def _record(self) -> Path:
        return self._hidden("json")

    def _hidden(self, suffix: str) -> Path:
        return self.folder / f".eotdash-{self.kind}.{suffix}"

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(f"Could not write in {self.folder}: {error.strerror}.") from error
