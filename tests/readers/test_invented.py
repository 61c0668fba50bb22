"""A file in a shape that no reader was written for is read right or asked about, and can always be mapped."""

from contextlib import suppress

import pytest

from eotdash.readers.options import AmbiguousError, ReadOptions
from tests.readers.invented import CASES, shape_of
from tests.reading import read_files

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("name", CASES)]


def test_it_is_not_misread_silently(name):
    case = CASES[name]()
    with suppress(AmbiguousError):
        assert shape_of(read_files(case.opened).votes.to_frame()) == shape_of(case.votes)


def test_it_can_be_mapped(name):
    case = CASES[name]()
    recipe = {"tables": [{"columns": case.roles, **case.more}], "settings": case.options}
    votes = read_files(case.opened, ReadOptions(recipe=recipe)).votes
    assert shape_of(votes.to_frame()) == shape_of(case.votes)
