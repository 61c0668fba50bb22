import os
import subprocess
import sys
import zlib

import pyarrow as pa
import pytest

from eotdash.model.compile_cache import _drop_damaged

SCRIPT = """
import jax, numpy
from eotdash.workspace.fitting import keep_compiled_code
keep_compiled_code()
jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
jax.jit(lambda x: x * 2)(numpy.ones(3))
assert jax.config.jax_compilation_cache_max_size > 0
"""


def test_an_entry_that_was_cut_short_is_made_again(tmp_path):
    def run():
        env = os.environ | {"EOTDASH_COMPILE_CACHE": str(tmp_path)}
        subprocess.run([sys.executable, "-W", "error::UserWarning", "-c", SCRIPT], env=env, check=True)

    run()
    (entry,) = tmp_path.glob("*-cache")
    entry.write_bytes(entry.read_bytes()[:50])
    (tmp_path / "from-a-cache-with-no-cap-cache").write_bytes(b"")
    run()
    assert list(tmp_path.glob("*-cache")) == [entry]
    assert entry.stat().st_size > 50


@pytest.mark.parametrize("pack", [zlib.compress, lambda data: pa.compress(data, "zstd", asbytes=True)])
def test_only_whole_entries_stay_however_they_are_packed(pack, tmp_path):
    whole = pack(bytes(range(256)) * 99)
    for name, entry in {"whole": whole, "cut": whole[:-5], "empty": b"", "unknown": b"new packing"}.items():
        (tmp_path / f"{name}-cache").write_bytes(entry)
        (tmp_path / f"{name}-atime").write_bytes(b"0")
    _drop_damaged(tmp_path)
    assert {path.name for path in tmp_path.glob("*-cache")} == {"whole-cache", "unknown-cache"}
