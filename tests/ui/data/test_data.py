import json
from pathlib import Path

import pytest

from eotdash.examples.catalog import EXAMPLES
from eotdash.readers.batches import round_names, without_round
from tests.driving import named, press
from tests.readers.invented import CASES
from tests.reading import read_files

SAMPLES = Path(__file__).parents[2] / "readers/samples"
CROSSED = b"".join(
    b"p%d,q%d,%s\n" % (p, q, [b"bug", b"fee", b"tax"][p * q % 3]) for p in range(6) for q in range(6)
)
VOTES = b"item,source,label\nx,ann,a\nx,bob,b\nx,cy,b\ny,ann,b\n"


def upload(app, content, name="votes.csv", label="Files of votes"):
    file = (name, content, "application/octet-stream")
    return named(app.file_uploader, label).set_value([file] if label == "Files of votes" else file).run()


def says(app, words):
    assert not app.exception
    return any(words in element.value for element in (*app.markdown, *app.warning, *app.error, *app.success))


def give(app, role, *columns):
    for column in columns:
        named(app.selectbox, f"Role of `{column}`").set_value(role).run()
    assert not app.exception
    return app


def roles(app):
    return {box.label[9:-1]: box.value for box in app.selectbox if box.label.startswith("Role of")}


@pytest.fixture
def project(save_project):
    return save_project(read_files([("votes.csv", VOTES)]).votes)


@pytest.fixture
def started(monkeypatch):
    """The names of the jobs that were asked for. None runs."""
    names = []
    monkeypatch.setattr("eotdash.ui.shell.jobs.start", lambda name, *args: names.append(name))
    return names


def test_every_sample_is_previewed(open_page):
    app = open_page("data")
    for name in json.loads((SAMPLES / "mapping.json").read_text()):
        upload(app, (SAMPLES / name).read_bytes(), name)
        assert says(app, "**34 votes** by **4 sources**"), name


def test_nothing_is_saved_until_asked_and_corrections_are_kept(open_page, shelf):
    app = upload(open_page("data"), b"id,ann,bob,cy\nx,1,-1,0\ny,-1,0,1\nz,1,1,-1\n")
    assert says(app, "Took `-1` as no vote")
    named(app.multiselect, "Values that mean no vote").set_value(["0"]).run()
    assert says(app, "**7 votes**")
    assert shelf.projects() == []
    named(app.button, "Load without fitting").click().run()
    assert shelf.projects()[0].votes().classes == ("-1", "1")
    assert app.dataframe[-1].value["coverage"].tolist() == pytest.approx([1, 2 / 3, 2 / 3])


def test_a_question_is_asked_and_a_wrong_answer_can_be_undone(open_page):
    app = upload(open_page("data"), b"p,q,label\n" + CROSSED)
    press(app, "Read it this way")
    assert says(app, "**3 classes**")
    named(app.selectbox, "Count the value").set_value("tax").run()
    named(app.selectbox, "as the class").set_value("fee").run()
    assert says(app, "**2 classes**")
    give(app, "ignored", "label")
    assert "Say which columns" in app.info[0].value
    named(app.button, "Undo all corrections").click().run()
    assert [button.label for button in app.button].count("Read it this way") == 2


def test_each_question_keeps_its_own_corrections(open_page, shelf):
    rows = "".join(
        f"{n},{who},tone,{'ab'[n % 2]}\n{n},{who},size,{n % 3}\n{n},{who},mood,{'ab'[n < 2]}\n"
        for n in range(6)
        for who in "pq"
    )
    app = upload(open_page("data"), f"item,source,question,label\n{rows}".encode())
    assert says(app, "**3 questions**")
    named(app.multiselect, "Classes, in order").set_value(["b", "a"]).run()
    named(app.selectbox, "Question to preview").set_value("size").run()
    assert says(app, "**12 votes** by **2 sources** on **6 items**, in **3 classes**")
    named(app.multiselect, "Values that mean no vote").set_value(["0"]).run()
    press(app, "Load without fitting")
    classes = {name: votes.classes for name, votes in shelf.projects()[0].all_votes().items()}
    assert classes == {"tone": ("b", "a"), "size": ("1", "2"), "mood": ("a", "b")}


def test_a_name_that_looks_like_a_flag_or_holds_a_quote_is_shown_whole(open_page):
    app = upload(open_page("data"), VOTES + b"y,bob,it's (--x) *so*\ny,cy,IT'S (--x) *so*\n")
    assert says(app, "`it's (--x) *so*` into `IT'S (--x) *so*`")


def test_the_layout_can_be_changed_back_and_forth(open_page):
    app = upload(open_page("data"), b"id,p,q,r\nx,a,a,b\ny,b,a,b\n")
    assert roles(app) == {"id": "item", "p": "vote", "q": "vote", "r": "vote", "(file)": "ignored"}
    assert says(give(app, "source", "id"), "**6 votes** by **2 sources** on **3 items**")
    assert says(give(app, "ignored", "r"), "**4 votes** by **2 sources** on **2 items**")
    give(give(app, "item", "id"), "vote", "r")
    assert says(app, "**6 votes** by **3 sources** on **2 items**")


def test_nested_records_are_mapped_from_a_blank_mapper(open_page):
    case = CASES["nameless_experts_in_a_list"]()
    ((name, content),) = case.opened
    app = press(upload(open_page("data"), content, name), "Clear")
    assert set(roles(app).values()) == {"ignored"}
    give(app, "rows", "expert_annotations")
    for column, role in case.roles.items():
        give(app, role, column)
    assert says(app, "**120 votes** by **3 sources** on **40 items**")


def test_the_next_round_is_read_as_the_first_was_mapped(open_page, shelf, started):
    app = upload(open_page("data"), b"id,rater,label,mine\nx,ann,p,a\nx,bob,q,b\ny,ann,p,b\n")
    press(give(give(app, "ignored", "label"), "vote", "mine"), "Load without fitting")
    app = upload(open_page("data", add="round"), b"id,rater,label,mine\nz,ann,q,a\nz,bob,p,a\n")
    assert "Read with the recipe of" in app.caption[0].value
    press(app, "Add and fit")
    assert shelf.projects()[0].votes().to_frame()["label"].tolist() == list("abbaa")
    app = upload(open_page("data", add="round"), b"item,source,answer\nw,ann,a\nw,bob,b\n")
    assert says(app, "read afresh")
    assert says(app, "**2 votes**")


def test_a_recipe_file_is_followed_and_a_bad_one_is_named(open_page):
    app = upload(open_page("data"), b"p,q,label\n" + CROSSED)
    recipe = {"tables": [{"columns": {"p": "source", "q": "item", "label": "vote"}}]}
    upload(app, json.dumps(recipe).encode(), "recipe.json", "Recipe")
    assert says(app, "**36 votes**")
    assert roles(app)["p"] == "source"
    upload(app, b"item,label", "gold.csv", "Recipe")
    assert says(app, "no recipe")
    assert roles(app)


def test_bad_input_leaves_the_project_as_it_was(open_page, project):
    app = upload(open_page("data"), b"PK\x03\x04 cut off", "votes.xlsx")
    assert says(app, "damaged or cut off")
    assert says(app, "is unchanged")
    assert [box.label for box in app.selectbox] == ["Separator", "Encoding"]
    assert len(project.votes()) == 4


def test_a_round_and_gold_are_added_to_the_open_project(open_page, project, started):
    app = upload(open_page("data"), b"item,source,label\nz,ann,a\nz,bob,b\n", "may.csv")
    assert press(app, "Add and fit").title[0].value == "Coach"
    assert started == [f"fit {project.id}"]
    app = open_page("data")
    assert says(app, "**6 votes** by **3 sources** on **3 items**, in **2 classes**, from 2 batches")
    upload(app, b"item,label\nz,b\n", label="Known labels that only score")
    named(app.button, "Add to the open project").click().run()
    assert (project.votes().batches, project.votes().known.gold.labels.tolist()) == (
        ("1", "may"),
        [-1, -1, 1],
    )


def test_numbered_sources_keep_their_names_in_the_next_round(open_page, shelf, started):
    votes = ("may.csv", b"item,annotator,label\nx,11,a\nx,12,b\ny,12,a\n", "text/csv")
    gold = ("gold.csv", b"item,label\nx,a\n", "text/csv")
    app = open_page("data")
    named(app.file_uploader, "Files of votes").set_value([gold, votes]).run()
    named(app.text_input, "Source 12").set_value(" Ana ")
    press(app, "Load without fitting")
    (project,) = shelf.projects()
    assert (project.name, project.votes().sources) == ("may", ("11", "Ana (12)"))

    app = upload(open_page("data", add="round"), b"item,annotator,label\nz,12,a\nz,13,b\n")
    assert "Fit these votes" not in [button.label for button in app.button]
    press(app, "Add and fit")
    assert list(project.votes().to_frame()["source"][-2:]) == ["Ana (12)", "13"]


@pytest.mark.parametrize("sources", [1, 2, 3])
def test_fewer_than_three_sources_are_counted_but_cannot_be_told_apart(sources, open_page):
    """snorkel#1426"""
    rows = "".join(
        f"{n},s{s},{int(n % 2 or (s == 1 and n < 10))}\n" for n in range(50) for s in range(sources)
    )
    app = upload(open_page("data"), f"item,source,label\n{rows}".encode())
    named(app.button, "Load without fitting").click().run()
    assert says(app, "can't be told apart without a third source or known labels") == (sources < 3)
    assert says(app, f"**{50 * sources} votes**")
    assert named(app.metric, "Raw agreement").value == {1: "–", 2: "90%", 3: "93%"}[sources]
    assert named(app.metric, "Ties").value == ("5" if sources == 2 else "0")


def test_one_class_is_said_and_the_other_declared(open_page, shelf):
    """snorkel#1433"""
    app = upload(open_page("data"), b"a,b,c,d\n1,-1,-1,1\n-1,-1,-1,-1\n-1,1,1,-1\n")
    assert says(app, "Only one class has votes")
    assert named(app.button, "Fit these votes").disabled
    named(app.text_input, "Or name the classes 0, 1, 2, …").set_value("ham, spam").run()
    named(app.button, "Load without fitting").click().run()
    named(app.selectbox, "Class of items with no vote").set_value("ham").run()
    votes = shelf.projects()[0].votes()
    assert (votes.classes, votes.question.default_class, set(votes.label)) == (("ham", "spam"), "ham", {1})
    named(app.selectbox, "Class of items with no vote").set_value("").run()
    assert shelf.projects()[0].votes().question.default_class is None


def test_one_click_loads_an_example_and_starts_its_fit(open_page, shelf, started):
    app = open_page("data")
    app.button(key=f"example {EXAMPLES[1].title}").click().run()
    (project,) = shelf.projects()
    assert (project.name, started) == (EXAMPLES[1].title, [f"fit {project.id}"])
    assert app.title[0].value == "Health"


def test_a_next_round_with_its_own_batches_is_one_round_and_can_be_removed(open_page, project, started):
    before = project.votes().to_frame()
    content = b"item,source,label,batch\nz,ann,a,1\nz,dee,b,1\nw,ann,a,2\n"
    press(upload(open_page("data", add="round"), content, "may.csv"), "Add and fit")
    assert round_names(project.votes().batches) == ["1", "may"]
    project.change_votes(lambda votes: without_round(votes, "may"))
    votes = project.votes()
    assert votes.to_frame().equals(before)
    assert (votes.items.names, votes.sources, votes.batches) == (("x", "y"), ("ann", "bob", "cy"), ("1",))


def test_ids_that_start_again_over_other_texts_keep_both_items(open_page, save_project, started):
    def file(*texts):
        rows = (f"{n},{text},{who},a\n" for n, text in enumerate(texts, 1) for who in ("ann", "bob"))
        return ("item,text,source,label\n" + "".join(rows)).encode()

    project = save_project(read_files([("april.csv", file("Cats", "Dogs"))]).votes)
    app = upload(open_page("data", add="round"), file("Owls", "dogs"), "Ana.csv")
    assert "1 of these ids" in app.info[0].value
    press(app, "Add and fit")
    votes = project.votes()
    assert dict(zip(votes.items.names, votes.items.columns["text"].str.lower(), strict=True)) == {
        "1": "cats",
        "2": "dogs",
        "round 2/1": "owls",
    }


def test_removing_a_false_class_leaves_the_controls_that_mend_it(open_page):
    app = upload(open_page("data"), VOTES + b"y,bob,dunno\n")
    named(app.multiselect, "Classes, in order").set_value(["a", "b"]).run()
    assert app.error
    named(app.multiselect, "Values that mean no vote").set_value(["dunno"]).run()
    assert says(app, "**4 votes**")


def test_a_gold_column_can_be_chosen_among_edited_source_columns(open_page):
    app = upload(open_page("data"), b"id,p,q,r,s\nx,a,a,b,a\ny,b,a,b,b\n")
    give(give(app, "ignored", "r"), "known", "s")
    assert says(app, "**4 votes** by **2 sources**")
    assert app.dataframe[-1].value["known label"].tolist() == ["a", "b"]
