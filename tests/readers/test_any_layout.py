"""A simulated team, in any layout, gives back the same votes or a question, and never other votes."""

import pytest

from eotdash.readers.options import AmbiguousError, ReadOptions
from tests.readers.teams import LAYOUTS, Team
from tests.reading import read_files

TEAMS = 15


@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: layout.__name__)
def test_the_same_votes_or_a_question_that_offers_them(layout, triples):
    asked = 0
    for seed in range(TEAMS):
        team = Team.draw(seed)
        files = [(name, text.encode()) for name, text in layout(team).items()]
        try:
            found = [read_files(files)]
        except AmbiguousError as question:
            found = [read_files(files, ReadOptions(**choice.changes)) for choice in question.choices]
            asked += 1
        assert sorted(map(tuple, team.long.to_numpy().tolist())) in map(triples, found), seed
    assert asked <= TEAMS / 4
