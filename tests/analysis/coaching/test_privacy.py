import pytest

from eotdash.analysis.coaching.privacy import Discretion, NameIndex
from eotdash.votes import Source
from tests.changing import changed
from tests.coached import matrix_votes

TEAM = [
    Source("coder_a", "coder_a"),
    Source("coder_b", "coder_b"),
    Source("7", "Anna Smith", former_names=("asmith@corp.org",)),
    Source("2", "2"),
    "李明",
]


def called(*names):
    votes = changed(matrix_votes([[0]] * len(names)), items=names)
    return Discretion("coder_a", NameIndex(TEAM)).items(votes, range(len(names)))


def test_what_a_reader_put_before_an_id_is_never_shown():
    assert called("coder_b/47", "any file at all/48", "round 2/x/49") == ["47", "48", "49"]
    assert called("ben/47", "cleo/47", "ben/") == ["47 (item 1)", "47 (item 2)", "Item 3"]


@pytest.mark.parametrize(
    "name", ["coder_b_47", "CoderB47", "47-anna", "SMITH.png", "annasmith3", "asmith 12", "李明-4"]
)
def test_a_name_with_a_word_of_a_colleagues_goes_by_its_number(name):
    assert called(name) == ["Item 1"]
    assert Discretion("coder_a", NameIndex(TEAM)).questions(["tone", name]) == {
        "tone": "tone",
        name: "Question 2",
    }


@pytest.mark.parametrize("name", ["ticket 0002", "coder_a_47", "2", "b", "img_7.jpg"])
def test_other_ids_stay_so_that_the_item_can_be_looked_up(name):
    assert called(name) == [name]
