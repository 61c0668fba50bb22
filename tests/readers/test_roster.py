import numpy as np
import pandas as pd
import pytest

from eotdash.errors import InputError
from eotdash.readers.batches import add_batch
from eotdash.readers.options import ReadOptions
from eotdash.readers.read import as_tables, read_questions, read_table
from eotdash.readers.side_tables import open_side_file
from tests.reading import read_files
from tests.simulated import read, voters

FRAME, _ = voters(np.random.default_rng(0), [0.8] * 4, 40)
GROUPS = {"s00": "Acme", "s01": "Acme", "s02": "LLMs", "s03": "LLMs"}


@pytest.mark.parametrize(
    "text",
    [
        "source,group\ns00,Acme\ns01,acme \ns02,LLMs\ns03,LLMs\n",
        "Our vendors\n\nVendor;Annotator\nAcme;S00\nAcme;S01\n\nLLMs;S02\nLLMs;S03\n",
        "s00,Acme\ns01,Acme\ns02,LLMs\ns03,LLMs\n",
    ],
)
def test_a_file_of_groups_as_people_save_it(text):
    votes = read(FRAME, groups=open_side_file(("groups.csv", text.encode())), reference="acme")
    assert (votes.roster.groups, votes.roster.reference) == (GROUPS, ("s00", "s01"))
    assert votes.roster.kinds == {"s02": "model", "s03": "model"}


def test_groups_come_from_a_column_or_a_file_among_the_votes():
    long = FRAME.rename_axis("item").reset_index().melt("item", var_name="annotator", value_name="label")
    assert read_table(long.assign(vendor=long["annotator"].map(GROUPS))).votes.roster.groups == GROUPS
    named = long.assign(office=long["annotator"].map(GROUPS))
    assert read_table(named, ReadOptions(group_column="office")).votes.roster.groups == GROUPS
    listed = pd.Series(GROUPS, name="group").rename_axis("source").to_csv().encode()
    for name in ("groups.csv", "who.csv"):
        assert (
            read_files([("votes.csv", long.to_csv(index=False).encode()), (name, listed)]).votes.roster.groups
            == GROUPS
        )


def test_a_renamed_source_is_found_again_in_the_next_batch():
    votes = read(
        FRAME, groups=pd.DataFrame({"source": ["s00"], "name": ["Lead"], "kind": ["person"]}), reference="s00"
    )
    assert (votes.sources[0], votes.roster.reference, votes.roster.kinds) == (
        "Lead",
        ("Lead",),
        {"Lead": "person"},
    )
    assert add_batch(votes, read(FRAME), "more", new_items=True).sources == votes.sources


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"groups": {"nobody": "A"}}, "columns source and group"),
        ({"groups": pd.DataFrame({"source": ["s00", "s00"], "group": ["A", "B"]})}, "listed twice"),
        ({"groups": pd.DataFrame({"source": ["s00"], "name": ["s01"]})}, "name of its own"),
        ({"reference": list(FRAME)}, "every source"),
        ({"reference": "people"}, "no source and no group"),
        ({"margin": 15}, "margin"),
    ],
)
def test_what_makes_no_sense_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        read(FRAME, **options)


@pytest.mark.parametrize(
    "told",
    [
        {"groups": {"people": ["s00"], "llms": ["s01", "s02"]}, "reference": "people"},
        {"groups": pd.DataFrame({"source": ["s00"], "name": ["Ana"]}), "reference": "Ana"},
    ],
)
def test_a_question_that_the_reference_did_not_answer_stays(told):
    frame = voters(np.random.default_rng(0), [0.8] * 3, 30)[0].rename_axis("item").reset_index()
    long = frame.melt("item", var_name="source", value_name="label")
    form = pd.concat([long.assign(question="tone"), long[long["source"] != "s00"].assign(question="topic")])
    found = read_questions(*as_tables(form, ReadOptions(**told)))
    assert [len(each.votes.roster.reference) for each in found.values()] == [1, 0]
    assert found["topic"].votes.sources == ("s01", "s02")


@pytest.mark.parametrize(
    ("group", "kind"),
    [
        ("Scale AI", None),
        ("AI Data Ltd", None),
        ("AI", "model"),
        ("LLM judges", "model"),
        ("humans", "person"),
    ],
)
def test_a_vendors_name_is_no_kind(group, kind):
    assert read(FRAME, groups={"s00": group}).roster.kinds.get("s00") == kind


@pytest.mark.parametrize("first", ["{}", "{}_r1"])
def test_a_persons_second_round_is_the_same_person(first):
    def files(pattern):
        return [
            (f"{pattern.format(name)}.csv", votes.rename("label").rename_axis("id").to_csv().encode())
            for name, votes in FRAME.items()
        ]

    votes = read_files(files(first)).votes
    more = read_files(files("{}_r2")[1:2]).votes
    assert add_batch(votes, more, "2", "all").sources == votes.sources
    together = read_files(files(first) + files("{}_r2"), ReadOptions(repeats="all")).votes
    assert (together.sources, len(together.batches)) == (tuple(FRAME), 2)
