import os
import subprocess
import sys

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
