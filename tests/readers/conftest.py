import json
from pathlib import Path

import pandas as pd
import pytest

from eotdash.readers.options import ReadOptions
from tests.reading import read_files


@pytest.fixture(scope="session")
def samples():
    return Path(__file__).parent / "samples"


@pytest.fixture(scope="session")
def expected(samples):
    return sorted(map(tuple, pd.read_csv(samples / "expected.csv").to_numpy().tolist()))


@pytest.fixture(scope="session")
def read():
    """Read text, bytes, JSON values, or a dict of file name to any of those."""

    def as_bytes(content):
        if isinstance(content, list | dict):
            content = json.dumps(content)
        return content.encode() if isinstance(content, str) else content

    def read(content=None, *, files=None, items=None, gold=None, anchor=None, **options):
        named = [(name, as_bytes(data)) for name, data in (files or {"votes.csv": content}).items()]
        sides = [("side.csv", as_bytes(side)) if side else None for side in (items, gold, anchor)]
        return read_files(named, ReadOptions(**options), *sides)

    return read


@pytest.fixture(scope="session")
def triples():
    def triples(reading):
        votes = getattr(reading, "votes", reading)
        return sorted(map(tuple, votes.to_frame().iloc[:, :3].to_numpy().tolist()))

    return triples


@pytest.fixture(scope="session")
def gold_of():
    def gold_of(reading):
        votes = getattr(reading, "votes", reading)
        return {
            item: votes.classes[code]
            for item, code in zip(votes.items.names, votes.known.gold.labels, strict=True)
            if code >= 0
        }

    return gold_of
