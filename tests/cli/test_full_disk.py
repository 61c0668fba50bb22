"""A command whose output does not fit on the disk says so. A limit on a file's size plays the full disk."""

import os
import subprocess
import sys

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform == "win32", reason="needs setrlimit")]


@pytest.mark.parametrize(
    ("arguments", "unbuffered"), [("convert votes.csv", "1"), ("convert votes.csv", ""), ("--help", "1")]
)
def test_output_that_is_cut_short_is_an_error(arguments, unbuffered, tmp_path):
    rows = "".join(f"item {item},{source},{'ab'[item % 2]}\n" for item in range(30) for source in "xyz")
    (tmp_path / "votes.csv").write_text("item,source,label\n" + rows)
    limited = "import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (100, 100)); import eotdash.__main__"
    with (tmp_path / "out").open("wb") as out:
        ended = subprocess.run(
            [sys.executable, "-B", "-c", limited, *arguments.split()],
            cwd=tmp_path,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered, "PYTHONPATH": os.pathsep.join(sys.path)},
            stdout=out,
            stderr=subprocess.PIPE,
            text=True,
        )
    assert ended.returncode == 2
    assert ended.stderr.splitlines()[-1].endswith("File too large")
    assert "Exception ignored" not in ended.stderr
