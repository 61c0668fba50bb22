"""What our verdict asks beyond the published test, on simulated panels."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from eotdash.analysis.groups.stand_ins.verdicts import StandIns
from eotdash.reports.agreement import stand_ins
from tests.changing import changed
from tests.coached import matrix_votes
from tests.panels import PEOPLE, noisy_table, panel

# Sensitivity and specificity.
MEMBER = 0.8, 0.98
CANDIDATES = {"safe": (0, 1), "half": (0.3, 1), "jumpy": (0.95, 0.88), "sound": (0.9, 0.99)}


def rare_panel(share, items=1000, seed=0, names=CANDIDATES):
    rng = np.random.default_rng(seed)
    unsafe = rng.random(items) < share
    habits = [MEMBER] * 3 + [CANDIDATES[name] for name in names]
    table = [np.where(unsafe, rng.random(items) < found, rng.random(items) > kept) for found, kept in habits]
    votes = matrix_votes(np.array(table, int).T, 2)
    return changed(votes, sources=(*PEOPLE, *names), classes=("safe", "unsafe"), reference=PEOPLE)


def table_of(*questions, margin=0.15):
    return StandIns(dict(zip("abcdefghij", questions, strict=False)), margin).table.set_index("source")


def sentences(found, **more):
    return "\n".join(map(str, stand_ins.sentences(found, **more)))


@pytest.mark.parametrize("share", [0.02, 0.05, 0.1])
@pytest.mark.parametrize("seed", range(2))
def test_with_a_rare_class_only_the_sound_candidate_stands_in(share, seed):
    found = table_of(rare_panel(share, 3000, seed)).loc[list(CANDIDATES)]
    assert found["passes"].all()
    assert found["verdict"].tolist() == ["no", "no", "no", "yes"]
    assert found["reason"].tolist()[:2] == ["no better than a constant", "misses a rare class"]
    assert found["stands_in_from"].notna().tolist()[::3] == [False, True]


def test_the_sentences_and_the_handover_follow_the_verdict():
    found = StandIns.of_form({"": rare_panel(0.05, names=["safe", "half"])})
    said = sentences(found)
    assert said.startswith("No: no candidate")
    assert "'safe' can't stand in: always giving one answer" in said
    assert "of the members' votes for 'unsafe', where another member finds" in said
    assert found.handover().answered_by_models == 0
    assert not found.margins.query("margin == 0.15")["stands_in"].any()


def test_constant_models_do_not_outvote_a_sound_one():
    votes = rare_panel(0.05, names=["safe", "sound"])
    labels = StandIns.of_form({"": votes}).handover().for_models()["label"]
    assert (labels == "unsafe").mean() == pytest.approx(0.055, abs=0.02)


def test_a_few_rare_items_prove_nothing():
    row = table_of(rare_panel(0.02, 100)).loc["sound"]
    assert (row["passes"], row["verdict"], row["reason"]) == (True, "not yet", "too few exceptions")


def test_one_rare_class_among_several_must_be_found():
    rng = np.random.default_rng(0)
    truth = rng.choice(4, (1500, 1), p=[0.4, 0.36, 0.2, 0.04])
    table = np.where(rng.random((1500, 5)) < 0.95, truth, rng.integers(4, size=(1500, 5)))
    table[table[:, 4] == 3, 4] = 0
    found = table_of(changed(matrix_votes(table, 4), reference=tuple("012")))
    assert found.loc["3", "verdict"] == "yes"
    assert found.loc["4", ["passes", "verdict", "rare_class", "rare_found"]].tolist() == [True, "no", "3", 0]


def test_the_middle_grade_does_not_stand_in_for_raters_who_differ():
    rng = np.random.default_rng(0)
    level = rng.normal(2, 0.7, (400, 1))
    table = (
        np.rint(np.c_[level + rng.normal(0, 0.9, (400, 4)), level, np.full(400, 2)]).clip(0, 4).astype(int)
    )
    votes = changed(matrix_votes(table, 5), reference=tuple("0123"), ordered=True)
    found = table_of(votes).loc[["4", "5"]]
    assert (found["passes"].tolist(), found["verdict"].tolist()) == ([True, True], ["yes", "no"])
    assert StandIns.of_form({"": votes.without_sources(["4"])}).handover().answered_by_models == 0


def as_options(votes):
    return [changed(each, option=("topics", f"topic {place}")) for place, each in enumerate(votes)]


def test_a_source_that_never_ticks_anything_does_not_stand_in():
    found = table_of(*as_options(rare_panel(0.04, 300, seed) for seed in range(6)))
    assert found.loc[["safe", "sound"], "passes"].all()
    assert found.loc[["safe", "sound"], "verdict"].tolist() == ["no", "yes"]


OURS = ["verdict", "items", "more_items", "members_matched", "stands_in_from"]


@pytest.mark.parametrize("seed", [0, 2])
@pytest.mark.parametrize("kind", [list, as_options])
def test_copies_of_a_question_add_no_evidence(seed, kind):
    votes = panel(table=noisy_table([0.8] * 6, 50, seed=seed))
    once, thrice = table_of(votes, margin=0.1), table_of(*kind([votes] * 3), margin=0.1)
    assert (thrice["passes"] & (thrice["verdict"] == "not yet")).any()
    pd.testing.assert_frame_equal(once[OURS], thrice[OURS])


def test_options_that_nobody_ticks_hide_no_shortfall():
    votes = panel(300, table=noisy_table([0.9, 0.9, 0.9, 0.4, 0.4, 0.4], 300, 2))
    unticked = replace(votes, label=np.zeros_like(votes.label))
    found = table_of(*as_options([votes, *[unticked] * 5])).loc["good"]
    assert found["passes"]
    assert found["verdict"] == table_of(votes).loc["good", "verdict"] != "yes"


def test_items_taken_in_turns_give_the_same_duels(monkeypatch):
    questions = panel(80), panel(60, seed=1)
    at_once = table_of(*questions)
    monkeypatch.setattr("eotdash.analysis.groups.stand_ins.whole_items._DUELS_AT_ONCE", 500)
    pd.testing.assert_frame_equal(at_once, table_of(*questions))


@pytest.mark.slow
def test_slices_are_corrected_together():
    """The candidate falls short by just the margin in every slice, so any yes is luck."""
    lucky = {"published": 0, "ours": 0}
    for seed in range(4):
        table = np.tile(noisy_table([1], 1200, seed=seed), 4)
        table[:, 3] = (table[:, 3] + (np.random.default_rng(seed).random(1200) < 0.15)) % 3
        info = pd.DataFrame({"part": [f"p{item % 20}" for item in range(1200)]})
        votes = changed(matrix_votes(table, 3), reference=tuple("012"), item_info=info)
        found = StandIns.of_form({"": votes}).by_slice("part")
        lucky["published"] += found["passes"].sum()
        lucky["ours"] += (found["verdict"] == "yes").sum()
    assert lucky["ours"] <= lucky["published"] / 3 > 0


def test_two_members_never_give_a_plain_yes():
    found = StandIns.of_form({"": panel().without_sources(["cy"])})
    assert found.table.set_index("source").loc["good", ["passes", "verdict"]].tolist() == [True, "tentative"]
    assert "yes" not in set(found.table["verdict"]) | set(found.by_slice("half")["verdict"])
    assert sentences(found).startswith("Perhaps: 'good'")


def test_a_question_has_the_same_verdict_alone_and_in_its_form():
    questions = {"a": panel(), "b": panel(70, seed=1)}
    together = StandIns(questions, 0.15).by_question.set_index(["question", "source"])
    for name, votes in questions.items():
        alone = table_of(votes)
        assert together.loc[name, "verdict"].to_dict() == alone["verdict"].to_dict()


def test_a_sentence_says_why_health_ranks_a_candidate_otherwise():
    found = StandIns.of_form({"": panel()})
    assert "Health" not in sentences(found, worst_first=("poor", "fair", *PEOPLE, "good"))
    said = sentences(found, worst_first=("good", "ann", "fair", "bob", "poor", "cy"))
    assert "3 members. Health ranks it below every member, but" in said
    assert "Health ranks it above 1 member, but that is a best guess" in said
    assert "Health ranks it above 2 members, but it scores" in said
