"""The example in docs/teaching.md. Its exercises are checked with the Learn pages."""

import re
from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs/teaching.md").read_text(encoding="utf-8")


def test_the_example_runs(capsys):
    (example,) = re.findall(r"```python\n(.*?)```", PAGE, re.S)
    exec(example)
    assert "guessing" in capsys.readouterr().out
