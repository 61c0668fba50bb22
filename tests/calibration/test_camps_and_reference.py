"""Six simulated judges share a bias, and three simulated experts, who saw most items, don't."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import eotdash
from eotdash.cli.main import main
from tests.driving import press, said
from tests.simulated import voters

FRAME, TRUTH = voters(np.random.default_rng(0), [0.85] * 9, 400, swayed=6)
JUDGES, EXPERTS = list(FRAME)[:6], list(FRAME)[6:]
FRAME.loc[300:, EXPERTS] = None
GROUPS = {"llms": JUDGES, "people": EXPERTS}
HS_BREXIT = Path(__file__).parents[3] / "shared/panels/hs_brexit/labels.csv"


@pytest.fixture(scope="module")
def divided():
    return eotdash.fit(FRAME, groups=GROUPS)


@pytest.fixture(scope="module")
def referred():
    return eotdash.fit(FRAME, groups=GROUPS, reference="people")


def agreed(columns):
    """Their majority, where they have one."""
    modes = FRAME[columns].mode(axis=1)
    return modes[0].where(modes.count(axis=1) == 1)


def test_the_smaller_camp_is_not_blamed_or_overruled(divided):
    sources = divided.sources.set_index("source")
    assert divided.summary["camps"] == [JUDGES, EXPERTS]
    assert sorted(sources.loc[EXPERTS, "rank"]) == [1, 2, 3]
    assert (sources["flags"] == "").all()
    assert "Clearly weaker" not in sources.loc[EXPERTS, "standing"].tolist()
    assert divided.summary["prune"] == []
    unanimous = (FRAME[EXPERTS].nunique(axis=1) == 1) & (FRAME[JUDGES].nunique(axis=1) > 1)
    assert (divided.labels["label"] == FRAME[EXPERTS[0]])[unanimous].mean() > 0.9
    assert divided.labels["camp_2"].fillna("").tolist() == agreed(EXPERTS).fillna("").tolist()
    assert divided.predict(FRAME).labels["camp_2"].equals(divided.labels["camp_2"])
    assert set(divided.diagnosis.ranking.worst_first[:2]) & set(JUDGES)


def test_a_few_dividing_items_settle_it(divided):
    rows = divided.diagnosis.divide.items[:20]
    settled = divided.with_known(anchor={str(row): TRUTH[row] for row in rows})
    assert set(settled.sources.nsmallest(3, "rank")["source"]) == set(EXPERTS)
    assert (settled.labels["label"] == TRUTH)[:300].mean() > 0.85


@pytest.mark.skipif(not HS_BREXIT.exists(), reason="needs the shared panels")
def test_hs_brexit_has_two_camps_and_nobody_at_fault():
    result = eotdash.fit(pd.read_csv(HS_BREXIT))
    assert result.summary["camps"] == [["Ann1", "Ann2", "Ann3"], ["Ann4", "Ann5", "Ann6"]]
    assert (result.sources["flags"] == "").all()
    assert "Clearly weaker" not in result.sources["standing"].tolist()


def test_the_references_consensus_is_the_label_and_known_labels_outrank_it(referred):
    assert referred.labels["label"][:300].fillna("").tolist() == agreed(EXPERTS)[:300].fillna("").tolist()
    other = next(name for name in referred.classes if name != referred.labels["label"][0])
    assert referred.with_known(anchor={"0": other}).labels["label"][0] == other
    assert referred.predict(FRAME).labels["label"].equals(referred.labels["label"])


def test_the_others_stand_in_only_as_far_as_they_match(referred):
    sure, right = referred.soft_labels[300:].max(axis=1), (referred.labels["label"] == TRUTH)[300:]
    assert sure.mean() == pytest.approx(right.mean(), abs=3 * 0.05)
    assert sure.mean() < 0.7


def test_nobody_is_scored_against_itself(referred):
    sources = referred.sources.set_index("source")
    for name in EXPERTS:
        others = FRAME.loc[:299, [each for each in EXPERTS if each != name]]
        assert sources.loc[name, "accuracy"] == pytest.approx(
            others.eq(FRAME.loc[:299, name], axis=0).mean(axis=None)
        )
    for name in JUDGES:
        counted = (FRAME[name] == agreed(EXPERTS))[agreed(EXPERTS).notna()].mean()
        assert sources.loc[name, "accuracy"] == pytest.approx(counted, abs=0.04)
    assert not set(referred.summary["prune"]) & set(EXPERTS)
    assert referred.groups.set_index("group")["health"].idxmax() == "people"


def test_a_lone_member_has_no_score():
    result = eotdash.fit(FRAME, reference=EXPERTS[0])
    assert result.sources["accuracy"].isna().tolist() == [name == EXPERTS[0] for name in FRAME]
    assert result.labels["label"][:300].tolist() == FRAME[EXPERTS[0]][:300].tolist()


def test_the_command_line_goes_from_camps_to_a_report(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    FRAME.rename_axis("item").to_csv("votes.csv")
    Path("who.csv").write_text(
        "Source;Group\n" + "".join(f"{s.upper()};{g}\n" for g in GROUPS for s in GROUPS[g])
    )
    assert main(["fit", "votes.csv", "--out", "out", "--groups", "who.csv"]) == 0
    assert capsys.readouterr().out.startswith("The sources fall into two camps")
    assert (
        main(
            [
                "fit",
                "votes.csv",
                "--out",
                "out",
                "--groups",
                "who.csv",
                "--reference",
                "People",
                "--margin",
                "0.2",
            ]
        )
        == 0
    )
    assert json.loads(Path("out/fit.json").read_text())["reference"] == EXPERTS
    assert not pd.read_csv("out/stand_ins.csv")["passes"].any()
    assert main(["report", "out", "--out", "out"]) == 0
    written = {path.name for path in Path("out/sources").iterdir()}
    assert written == {
        *(f"mistakes-{name}.csv" for name in JUDGES),
        *(f"feedback-{name}.html" for name in EXPERTS),
    }
    assert main(["fit", "votes.csv", "--out", "out", "--reference", "nobody"]) == 2


def test_health_offers_the_ways_on_and_needs_no_refit(divided, save_project, open_page):
    project = save_project(divided.diagnosis)
    for page in ("agreement", "health"):
        app = open_page(page)
        assert "fall into two camps" in said(app)
    assert "until it is known which camp" in said(open_page("pruning"))
    press(app, "Take `people` as the reference")
    assert project.votes().roster.reference == tuple(EXPERTS)
    assert "The reference is `s06`" in said(app)
    assert "older fit" not in said(app)
    assert "By group" in [each.value for each in open_page("costs").subheader]
    app = open_page("pruning").segmented_control[0].set_value("Drop a group").run()
    assert app.multiselect[0].options == ["llms"]
