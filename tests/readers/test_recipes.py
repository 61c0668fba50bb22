"""A recipe reads the same files again, and later ones like them."""

import json

import pandas as pd
import pytest

import eotdash
from eotdash.cli.main import main
from eotdash.errors import InputError
from eotdash.readers.options import ReadOptions
from eotdash.readers.read import read_table
from eotdash.readers.recipe import Recipe
from eotdash.workspace.archive import export_project, import_project
from tests.readers.kinds.files import as_bytes, check, read, team

MAPPED = {"tables": [{"columns": {"p": "item", "q": "source", "r": "vote"}}]}


def nameless(t):
    return t.long.set_axis(["p", "q", "r"], axis=1)


def test_the_command_line_saves_its_flags_and_reads_the_next_file_by_them(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "may.csv").write_text("p;q;r\nx;ann;bug\nx;bob;bgu\ny;ann;pass\ny;bob;fee\n")
    (tmp_path / "june.csv").write_text("r;note;q;p\nbgu;late;cy;z\npass;;ann;z\nfee;;bob;z\n")
    flags = ["--item=p", "--source=q", "--label=r", "--merge=bgu=bug", "--abstain=pass"]
    assert main(["convert", "may.csv", *flags, "--save-recipe=recipe.json"]) == 0
    capsys.readouterr()
    assert main(["convert", "june.csv", "--recipe=recipe.json"]) == 0
    printed = capsys.readouterr()
    assert printed.out.split() == ["item,source,label", "z,cy,bug", "z,bob,fee"]
    assert printed.err.splitlines()[0] == "Read it as a row per vote (item: 'p'; source: 'q'; vote: 'r')."


def test_saving_a_recipe_never_replaces_the_votes(tmp_path, capsys):
    (path := tmp_path / "votes.csv").write_bytes(content := as_bytes(team(0).long))
    assert main(["convert", str(path), f"--save-recipe={path}"]) == 2
    assert path.read_bytes() == content


def test_python_takes_a_mapping_a_path_or_a_recipe(tmp_path):
    t = team(0)
    (path := tmp_path / "recipe.json").write_text(json.dumps(MAPPED))
    for recipe in (MAPPED, path, str(path), Recipe.of(MAPPED)):
        votes = read_table(nameless(t), ReadOptions(recipe=recipe)).votes
        assert votes.to_frame().to_numpy().tolist() == t.long.to_numpy().tolist()
    assert eotdash.agreement(nameless(t), recipe=path).summary == eotdash.agreement(t.long).summary


def test_a_flag_holds_over_the_recipe():
    t = team(0)
    other = t.another(["calm", "angry"])
    check(nameless(t).assign(s=other.long["label"]), other, recipe=MAPPED, label="s")


def test_a_saved_recipe_takes_in_a_new_source_and_keeps_out_what_it_ignored():
    first, later = team(0), team(1, ["mira", "otto", "quinn"])
    recipe = read(first.table(trainee=first.truth), sources=list(first.wide)).recipe
    reading = check(later.table(trainee=later.truth), later, recipe=recipe)
    assert "The recipe lacks 'quinn'" in str(reading.doubts)


def test_a_recipe_for_another_table_is_refused_with_both_sets_of_columns():
    with pytest.raises(InputError, match=r"does not fit.*'p', 'q' and 'r'.*'item', 'source' and 'label'"):
        read(team(0).long, recipe=MAPPED)


@pytest.mark.parametrize(
    ("recipe", "cause"),
    [
        (b"item,source", "no recipe"),
        ({"format": 99}, "newer version"),
        ({"tables": [{"columns": {"p": "itme"}}]}, "itme"),
        ({"settings": {"groups": "groups.csv"}}, "groups"),
        ("missing.json", "missing.json"),
    ],
)
def test_a_bad_recipe_is_refused_by_its_cause(recipe, cause):
    with pytest.raises(InputError, match=cause):
        ReadOptions(recipe=recipe)


def test_what_is_said_of_one_sample_or_team_is_not_saved():
    reading = read(team(0).long, random_sample=True, kind="model", abstain=["size"])
    assert reading.recipe.settings == {"abstain": ["size"]}


def test_a_project_keeps_its_recipe_through_export_and_import(shelf):
    reading = read(nameless(team(0)), recipe=MAPPED)
    project = shelf.create({"": reading.votes}, "May", recipe=reading.recipe)
    recipe = import_project(shelf, export_project(project)).manifest().recipe
    check(nameless(team(1)), team(1), recipe=recipe)


def test_header_rows():
    t = team(0)
    rows = [["id", *t.wide], ["", "day shift", "day shift", "night shift"], *t.table().to_numpy().tolist()]
    votes = read(pd.DataFrame(rows).to_csv(header=False, index=False), header_rows=2).votes
    assert (len(votes), votes.classes) == (len(t.long), ("defect", "praise", "size"))
