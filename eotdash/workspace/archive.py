"""A project as one zip file, to take to another computer."""

import io
import zipfile
from dataclasses import replace

from eotdash.errors import InputError
from eotdash.readers.limits import MAX_FILE_BYTES, MAX_UNPACKED_BYTES, MEGABYTE
from eotdash.workspace.disk.files import parse_json, reading, replacing, write_json
from eotdash.workspace.disk.manifest import MANIFEST, Manifest, now
from eotdash.workspace.project import Project
from eotdash.workspace.shelf import Shelf

SUFFIX = ".eotdash"


def export_project(project: Project) -> bytes:
    packed = io.BytesIO()
    with project.locked() as manifest, zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in manifest.files():
            archive.write(project.folder / name, name)
    return packed.getvalue()


def import_project(shelf: Shelf, data: bytes) -> Project:
    """A new project, or nothing at all. No path is ever taken from the archive's own list of names."""
    _check_size(len(data), MAX_FILE_BYTES)
    with reading("The project file"), _open(data) as archive, shelf.drafting() as draft:
        size = _unpacked_size(archive)
        _check_size(size, MAX_UNPACKED_BYTES)
        manifest = Manifest.from_json(parse_json(_read(archive, MANIFEST)))
        for name in manifest.files():
            content = _read(archive, name)
            if name.endswith(".npz"):  # Itself a zip file.
                with zipfile.ZipFile(io.BytesIO(content)) as arrays:
                    size += _unpacked_size(arrays) - len(content)
                _check_size(size, MAX_UNPACKED_BYTES)
            with replacing(draft.folder / name) as file:
                file.write(content)
        manifest = replace(manifest, name=shelf.unused_name(manifest.name), opened=now(), unfinished=False)
        write_json(draft.folder / MANIFEST, manifest.to_json())
        for question in draft.questions().values():
            _open_everything(question)
        return shelf.publish(draft)


def _open(data: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
    if archive is None or MANIFEST not in archive.namelist():
        raise InputError("This is not an exported eotdash project. A file of votes goes on the Data page.")
    return archive


def _read(archive: zipfile.ZipFile, name: str) -> bytes:
    """No more than the size that the archive declares, which is the size that was checked."""
    with archive.open(name) as file:
        return file.read(archive.getinfo(name).file_size)


def _unpacked_size(archive: zipfile.ZipFile) -> int:
    # zipfile unpacks bzip2 and LZMA without a bound on their output, and eotdash writes neither.
    if any(part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in archive.filelist):
        raise InputError("The project file was packed by another program. Export it from eotdash again.")
    return sum(part.file_size for part in archive.filelist)


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            f"The project is larger than the limit of {limit // MEGABYTE:,} MB. "
            "Delete some of its fits and export it again, or copy its folder instead."
        )


def _open_everything(project: Project) -> None:
    project.votes().without_sources(project.settings().exclude)
    project.decisions()
    project.given_labels()
    for saved in project.fits():
        project.diagnosis(saved)
