from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from eotdash.analysis.groups.stand_ins.handover import QuestionHandover
from eotdash.analysis.groups.stand_ins.joint_vote import ALL, BEST, JointVote
from eotdash.analysis.groups.stand_ins.verdicts import StandIns
from eotdash.votes import Votes
from tests.changing import changed
from tests.coached import matrix_votes
from tests.panels import noisy_table, panel

SHARED = next(
    (each / "shared/panels" for each in Path(__file__).parents if (each / "shared/panels").exists()), None
)


def verdicts(votes, margin=0.15):
    return StandIns({"": votes}, margin).table.set_index("source")


@pytest.mark.slow
@pytest.mark.skipif(SHARED is None, reason="needs the public panels")
def test_the_published_results():
    published = pd.read_csv(SHARED / "published.csv")
    assert len(published) == 34
    for (name, ordered, margin), expected in published.groupby(["set", "ordered", "margin"]):
        frame = pd.read_csv(SHARED / name / "labels.csv", dtype=str, keep_default_na=False)
        people = tuple(frame["source"][frame["source"].str.startswith("person")].unique())
        questions = {
            question: changed(Votes.from_frame(part), ordered=ordered == "yes", reference=people)
            for question, part in (frame.groupby("question") if "question" in frame else [("", frame)])
        }
        found = StandIns(questions, margin).table.set_index("source").loc[expected["source"]]
        for column in ("winning_rate", "advantage"):
            assert list(found[column]) == pytest.approx(list(expected[column]), abs=0.00501), name
        assert list(found["passes"]) == list(expected["passes"] == "yes")


def item_by_item(table, members, candidate, ordered, margin):
    p_values, advantages = [], []
    for member in range(members):
        wins = []
        for row in table:
            others = np.array([row[each] for each in range(members) if each != member and row[each] >= 0])
            if len(others) and min(row[member], row[candidate]) >= 0:
                own, its = (
                    -np.sqrt(((others - vote) ** 2).mean()) if ordered else (others == vote).mean()
                    for vote in row[[member, candidate]]
                )
                wins.append((own >= its, its >= own))
        if len(wins) >= 30:
            own, its = np.array(wins, float).T
            p_values.append(stats.ttest_1samp(own - its, margin, alternative="less").pvalue)
            advantages.append(its.mean())
    return (stats.false_discovery_control(p_values, method="by") <= 0.05).mean(), np.mean(advantages)


@pytest.mark.parametrize(
    ("seed", "ordered", "margin"), [(0, False, 0.1), (1, True, 0.2), (2, False, 0.2), (3, True, 0.1)]
)
def test_against_the_steps_taken_one_item_at_a_time(seed, ordered, margin):
    table = noisy_table([0.5, 0.6, 0.7, 0.8, 0.9, 0.85, 0.7, 0.5], 150, 4, [0.8, *[0.3] * 7], seed)
    found = verdicts(changed(matrix_votes(table, 4), ordered=ordered, reference=tuple("01234")), margin)
    for candidate in (5, 6, 7):
        row = found.loc[str(candidate)]
        assert (row["winning_rate"], row["advantage"]) == pytest.approx(
            item_by_item(table, 5, candidate, ordered, margin)
        )


def test_it_passes_from_the_margin_that_it_names():
    needed = verdicts(panel()).loc["fair", "passes_from"]
    assert [verdicts(panel(), margin).loc["fair", "passes"] for margin in (needed - 0.01, needed)] == [
        False,
        True,
    ]


def test_too_little_overlap_says_how_much_more():
    row = verdicts(panel(22)).loc["good"]
    assert (row["verdict"], row["more_items"], row["passes"]) == ("too few items", 8, pd.NA)
    assert verdicts(panel(30)).loc["good", "members"] == 3


def test_more_of_the_same_items_turn_not_yet_into_yes():
    table = noisy_table([0.8] * 6, 40)
    found = verdicts(panel(table=table), 0.1)
    waiting = (
        found[found["verdict"] == "not yet"].dropna(subset="more_items").drop([ALL, BEST], errors="ignore")
    )
    assert len(waiting)
    for source, more in waiting["more_items"].items():
        assert (
            verdicts(panel(table=np.tile(table, (1 + -(-more // 40), 1))), 0.1).loc[source, "verdict"]
            == "yes"
        )


def test_where_it_fails():
    table = noisy_table([0.8, 0.8, 0.8, 0.95, 0.6, 0], 400)
    table[1::2, 3] = table[1::2, 5]
    found = StandIns({"sound": panel(400), "half": panel(table=table)}, 0.15)
    assert found.table.set_index("source").loc["good", "items"] == 400
    assert found.by_question.query("source == 'good'")["passes"].tolist() == [True, False]
    halves = StandIns.of_form({"": panel(table=table)}).by_slice("half").query("source == 'good'")
    assert dict(zip(halves["slice"], halves["verdict"], strict=True)) == {"even": "yes", "odd": "no"}


def test_a_vote_of_middling_models_beats_each():
    votes = changed(matrix_votes(noisy_table([0.85] * 3 + [0.55] * 7, 400), 3), reference=tuple("012"))
    found = verdicts(votes, 0.1)
    assert set(found.index[found["passes"]]) == {ALL, BEST}


@pytest.mark.parametrize(("ordered", "expected"), [(False, 0), (True, 1)])
def test_the_joint_vote_is_the_marked_models_commonest_class_or_median(ordered, expected):
    votes = matrix_votes([[0, 0, 0, 1, 2, 3, 3, 3]], 4)
    marked = changed(votes, ordered=ordered, reference=("0",), kinds=dict.fromkeys("12345", "model"))
    assert JointVote(marked).final.of_all.tolist() == [expected]


def test_an_items_own_reference_votes_never_bear_on_its_joint_vote_or_bar():
    table = noisy_table([0.7] * 6, 100)
    before = JointVote(panel(table=table))
    table[before.fold == 0, :3] = table[before.fold == 0, 5:]
    after = JointVote(panel(table=table))
    assert before.final.best != after.final.best
    assert (before.without_each_fold[0].label == after.without_each_fold[0].label).all()
    bars = {QuestionHandover(vote, 0.7, 0.15).bar_of(vote.without_each_fold[0]) for vote in (before, after)}
    assert len(bars) == 1
    for vote in (before, after):
        best = vote.with_candidates.label[vote.with_candidates.source == 7]
        assert (best == vote.without_each_fold[0].label)[vote.fold == 0].all()


def test_the_handover_keeps_its_word_on_items_that_the_reference_never_saw():
    table = noisy_table([0.9, 0.9, 0.9, 0.55, 0.5, 0.5], 4000)
    hidden = table.copy()
    hidden[1000:, :3] = -1
    split = StandIns.of_form({"": panel(table=hidden)}).handover(0.8)
    models, people = split.for_models().astype(int), split.for_people()
    assert 0 < len(models) == split.answered_by_models < 4000
    assert sorted([*models["item"], *people["item"].astype(int)]) == list(range(4000))
    assert people["reference_votes"].is_monotonic_increasing
    new = models[models["item"] >= 1000]
    matched = (table[new["item"], :3] == new["label"].to_numpy()[:, None]).mean()
    assert split.agreement.low < matched < split.agreement.high
    assert matched == pytest.approx(0.8, abs=0.02)
    assert StandIns.of_form({"": panel(table=hidden)}).handover(0.99).answered_by_models == 0


def test_saying_the_same_again_changes_nothing():
    votes = panel()
    twice = votes.select(np.r_[np.arange(len(votes)), np.arange(0, len(votes), 3)])
    pd.testing.assert_frame_equal(verdicts(votes), verdicts(twice))


def test_the_order_of_the_rows_changes_nothing():
    votes = panel()
    shuffled = Votes.from_frame(votes.to_frame().sample(frac=1, random_state=0))
    pd.testing.assert_frame_equal(
        verdicts(votes), verdicts(changed(shuffled, reference=votes.roster.reference))
    )
