import io
import json
import zipfile
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from eotdash.errors import InputError
from eotdash.workspace import archive
from eotdash.workspace.archive import export_project, import_project
from eotdash.workspace.shelf import Shelf


def unpacked(data):
    with zipfile.ZipFile(io.BytesIO(data)) as packed:
        return {name: packed.read(name) for name in packed.namelist()}


def packed(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as file:
        for name, content in members.items():
            file.writestr(name, content)
    return data.getvalue()


def with_manifest(data, **changes):
    members = unpacked(data)
    return packed(members | {"project.json": json.dumps(json.loads(members["project.json"]) | changes)})


def with_votes_array(data, **changes):
    members = unpacked(data)
    name = next(name for name in members if name.startswith("votes/") and name.endswith(".npz"))
    changed = io.BytesIO()
    np.savez_compressed(changed, **(dict(np.load(io.BytesIO(members[name]))) | changes))
    return packed(members | {name: changed.getvalue()})


def test_export_then_import_elsewhere_keeps_every_file(saved_project, tmp_path):
    copy = import_project(Shelf(tmp_path), export_project(saved_project))
    assert (copy.name, copy.fits(), copy.settings()) == (
        saved_project.name,
        saved_project.fits(),
        saved_project.settings(),
    )
    for name in saved_project.manifest().files()[1:]:
        assert (copy.folder / name).read_bytes() == (saved_project.folder / name).read_bytes()


def test_members_with_paths_of_their_own_are_never_written(version_1, tmp_path):
    strays = ["../stray", "../../stray", "votes/../../stray", str(tmp_path / "stray")]
    import_project(Shelf(tmp_path / "a" / "b"), packed(unpacked(version_1) | dict.fromkeys(strays, b"x")))
    assert list(tmp_path.rglob("stray")) == []


BAD_ARCHIVES = {
    "not an exported": [lambda data: b"item,source,label\n", lambda data: packed({"xl/workbook.xml": ""})],
    "newer eotdash": [lambda data: with_manifest(data, version=99)],
    "damaged": [
        lambda data: data[: len(data) // 2],
        lambda data: with_manifest(data, votes="../../stray"),
        lambda data: with_manifest(data, fits=[{"number": 1}]),
        lambda data: packed({name: part for name, part in unpacked(data).items() if name != "fits/1.npz"}),
        lambda data: packed(unpacked(data) | {"fits/1.json": unpacked(data)["fits/2.json"]}),
        lambda data: packed(unpacked(data) | {"decisions.json": "[" * 100_000}),
        lambda data: with_votes_array(data, label=np.full(295, 3, np.int32)),
        lambda data: with_votes_array(data, gold=np.array([{}] * 60)),  # NumPy would need pickle for this.
    ],
}


@pytest.mark.parametrize(
    ("message", "spoil"), [(message, spoil) for message, spoils in BAD_ARCHIVES.items() for spoil in spoils]
)
def test_a_bad_archive_is_refused_and_leaves_nothing(shelf, home, version_1, message, spoil):
    with pytest.raises(InputError, match=message):
        import_project(shelf, spoil(version_1))
    assert [path for path in home.rglob("*") if path != shelf.folder] == []


def test_the_unpacked_size_counts_what_is_inside_the_npz_files(shelf, version_1, monkeypatch):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 2**20)
    import_project(shelf, version_1)
    swollen = with_votes_array(version_1, label=np.zeros(1_000_000, np.int32))
    assert len(swollen) < 200_000
    with pytest.raises(InputError, match="limit of 1 MB"):
        import_project(shelf, swollen)


@settings(max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.integers(-1200, 1200), st.binary(min_size=1, max_size=4))
def test_any_damage_ends_in_a_whole_project_or_a_clear_error(shelf, version_1, position, noise):
    data = bytearray(version_1)
    data[position : position + len(noise)] = noise
    with suppress(InputError):
        project = import_project(shelf, bytes(data))
        assert (len(project.votes()), len(project.fits()), len(project.decisions())) == (295, 2, 3)
