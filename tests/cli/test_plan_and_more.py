"""`eotdash plan` and `eotdash more`, and the same in Python."""

import io
import re

import pandas as pd
import pytest

import eotdash
from eotdash.cli.main import main
from eotdash.readers.batches import add_batch, round_names
from eotdash.readers.open.files import load, open_files
from eotdash.readers.options import GUESS
from eotdash.readers.read import read_questions
from tests.shopping import PANEL, PRICES, crowd_skills, slips

FRAME, TRUTH = slips(PANEL)
CROWD, CROWD_TRUTH = slips(crowd_skills(12), 200, votes_an_item=2)
CROWD = CROWD.drop(columns="confidence").assign(text=lambda rows: "=A few words, about " + rows["item"])


@pytest.fixture(scope="module")
def panel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("panel")
    eotdash.fit(FRAME, anchor=TRUTH[:100], random_sample=True).save(folder / "fit")
    pd.Series(PRICES, name="price").rename_axis("source").to_csv(folder / "prices.csv")
    return folder


@pytest.fixture(scope="module")
def crowd(tmp_path_factory):
    folder = tmp_path_factory.mktemp("crowd")
    CROWD.to_csv(folder / "votes.csv", index=False)
    eotdash.fit(CROWD).save(folder / "fit")
    return folder


@pytest.fixture
def run(capsys):
    def command(*words, status=0):
        assert main([str(word) for word in words]) == status
        out, err = capsys.readouterr()
        return (pd.read_csv(io.StringIO(out)) if words[0] != "fit" and out else None), err

    return command


def test_the_command_prints_pythons_plans_and_labels(panel, run):
    result = eotdash.load(panel / "fit")
    plans = result.plans(prices=PRICES)
    assert list(plans) == ["plan", "price", "accuracy", "accuracy_low", "accuracy_high", "suggested"]
    printed, said = run("plan", panel / "fit", "--prices", panel / "prices.csv")
    pd.testing.assert_frame_equal(printed, plans, atol=1e-6)
    number = plans["suggested"].idxmax()
    assert f"Plan {number}: Ask" in said
    labels, _ = run("plan", panel / "fit", "--prices", panel / "prices.csv", "--labels", number)
    assert labels.set_index("item")["label"].equals(result.labels_under(number))


def test_plans_are_numbered_as_in_the_latest_table(panel):
    result, wide = eotdash.load(panel / "fit"), FRAME.pivot(index="item", columns="source", values="label")
    for prices in (PRICES, None, {name: 1 / price for name, price in PRICES.items()}):
        number = result.plans(prices)["plan"].tolist().index("large alone")
        assert result.labels_under(number).to_dict() == wide["large"].to_dict()


def test_a_rule_followed_by_hand_gives_the_plans_labels_and_price(panel):
    result = eotdash.load(panel / "fit")
    plans = result.plans(PRICES)
    number = plans["plan"].str.fullmatch(r"small, passing its least sure \d+% to large").idxmax()
    threshold = float(re.search(r"confidence is (\S+) or more", result.rule_of(number))[1])
    small, large = (FRAME[FRAME["source"] == name].set_index("item") for name in ("small", "large"))
    is_sure = small["confidence"] >= threshold
    assert result.labels_under(number).to_dict() == small["label"].where(is_sure, large["label"]).to_dict()
    assert plans["price"][number] == pytest.approx(PRICES["small"] + (~is_sure).mean() * PRICES["large"])


def test_a_price_column_needs_no_file():
    result = eotdash.fit(FRAME.assign(cost=FRAME["source"].map(PRICES)))
    assert result.plans()["price"].max() == pytest.approx(sum(PRICES.values()))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("--labels", 99), "no plan number 99"),
        (("--labels", -1), "no plan number -1"),
        (("--tolerance", 2), "0.01"),
    ],
)
def test_a_bad_option_is_refused(panel, run, words, cause):
    assert cause in run("plan", panel / "fit", *words, status=2)[1]


def test_a_missing_price_names_its_source(panel, run, tmp_path):
    (tmp_path / "prices.csv").write_text("source,price\nsmall,1\nmedium,2\nlarge,3\nother,4\n")
    assert (
        "no price for 'poor'" in run("plan", panel / "fit", "--prices", tmp_path / "prices.csv", status=2)[1]
    )


def fill(paths, truth=CROWD_TRUTH):
    for path in paths:
        sheet = pd.read_csv(path)
        assert sheet["label"].isna().all()
        sheet.assign(label=truth[sheet["item"]].to_numpy()).to_csv(path, index=False)


def test_the_sheets_come_back_as_more_votes(crowd, run, tmp_path):
    asked, said = run("more", crowd / "fit", "--count", 40, "--out", tmp_path / "sheets")
    before = eotdash.load(crowd / "fit")
    pd.testing.assert_frame_equal(asked, before.next_votes(40))
    assert "40 more votes should put about" in said
    sheets = sorted((tmp_path / "sheets").glob("votes-*.csv"))
    assert len(sheets) == asked["source"].nunique()
    assert list(pd.read_csv(sheets[0])) == ["item", "text", "source", "label"]
    assert pd.read_csv(sheets[0])["text"].str.startswith("'=").all()
    fill(sheets)
    wanted = pd.concat([CROWD, asked.assign(label=CROWD_TRUTH[asked["item"]].to_numpy())])

    def rows(frame):
        return sorted(frame[["item", "source", "label"]].itertuples(index=False))

    run("fit", crowd / "votes.csv", *sheets, "--out", tmp_path / "again")
    assert rows(eotdash.load(tmp_path / "again").diagnosis.votes.to_frame()) == rows(wanted)

    (reading,) = read_questions(open_files([load(path) for path in sheets], GUESS), GUESS).values()
    added = add_batch(before.diagnosis.votes, reading.votes, "second")
    assert rows(added.to_frame()) == rows(wanted)
    assert len(round_names(added.batches)) == 2


def test_a_filled_sheet_is_never_replaced(crowd, run, tmp_path):
    sheets = eotdash.load(crowd / "fit").save_sheets(tmp_path, 20)
    run("more", crowd / "fit", "--count", 20, "--out", tmp_path)
    fill(sheets[:1])
    filled = sheets[0].read_bytes()
    assert "would be replaced" in run("more", crowd / "fit", "--count", 20, "--out", tmp_path, status=2)[1]
    assert sheets[0].read_bytes() == filled


def test_the_experts_sheet_comes_back_as_labels_that_measure_nothing(panel, tmp_path):
    result = eotdash.load(panel / "fit")
    (sheet,) = result.save_sheets(tmp_path, 10)
    fill([sheet], TRUTH)
    known = result.with_known(anchor=pd.read_csv(sheet)).diagnosis.votes.known
    assert (len(known), known.drawn.sum()) == (110, 100)


def test_each_question_has_its_plans_and_a_source_has_one_sheet(run, tmp_path):
    form = pd.concat([CROWD.assign(question=name) for name in ("tone", "topic")])
    form.to_csv(tmp_path / "votes.csv", index=False)
    results = eotdash.fit_questions(form)
    plans = results.plans()
    pd.testing.assert_frame_equal(
        plans[plans["question"] == "topic"].drop(columns="question"), results["topic"].plans()
    )
    results.save(tmp_path / "fit")
    assert "Choose one question" in run("plan", tmp_path / "fit", status=2)[1]
    asked, _ = run("more", tmp_path / "fit", "--count", 30, "--out", tmp_path / "sheets")
    assert asked["question"].value_counts().to_dict() == {"tone": 30, "topic": 30}
    sheets = sorted((tmp_path / "sheets").glob("votes-*.csv"))
    fill(sheets)
    run("fit", tmp_path / "votes.csv", *sheets, "--all-questions", "--out", tmp_path / "again")
    assert [len(votes) for votes in eotdash.load(tmp_path / "again").votes.values()] == [len(CROWD) + 30] * 2
