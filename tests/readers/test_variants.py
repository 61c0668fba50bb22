"""Files as people really save them give the same votes as clean ones."""

import csv
import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from eotdash.cli.main import main
from eotdash.errors import InputError
from tests.simulated import voters

FIXTURE_IS_READ_ONLY = [HealthCheck.function_scoped_fixture, HealthCheck.too_slow]
HEADERS = [
    ("item", "source", "label"),
    ("Task ID", "Worker ID", "Answer"),
    ("example_id ", "ANNOTATOR", "Class"),
    ("Nachricht", "Person", "Thema"),
]
ABOVE = [[], [["Ticket topics, round 1"], []], [["Exported:", "4 March 2024"], ["By", "the team lead"], []]]


def as_csv(rows, separator=",", newline="\n", quoting=csv.QUOTE_MINIMAL, encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=newline, quoting=quoting).writerows(rows)
    return text.getvalue().encode(encoding)


def as_workbook(**sheets):
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


@settings(max_examples=60, derandomize=True, deadline=None, suppress_health_check=FIXTURE_IS_READ_ONLY)
@given(st.data())
def test_any_mix_of_habits_gives_the_same_votes(read, triples, expected, data):
    def draw(*choices):
        return data.draw(st.sampled_from(choices))

    votes = [(item, source.replace("lab_a", "José Müller"), label) for item, source, label in expected]
    if draw("long", "wide") == "long":
        header = draw(*HEADERS)
        rows = [list(header), *map(list, votes)]
        rows[1][2] = draw(str, str.upper, " {}\xa0".format, "{}.".format)(rows[1][2])
        if header != HEADERS[-1]:
            order = data.draw(st.permutations(range(3)))
            rows = [[row[n] for n in order] for row in rows]
    else:
        frame = (
            pd.DataFrame(votes).pivot(index=0, columns=1, values=2).fillna(draw("", "-", "n/a", "Skip", " "))
        )
        rows = [[draw("id", "ID ", "Ticket", ""), *frame.columns], *frame.reset_index().to_numpy().tolist()]
        if draw(False, True):
            rows.append(["Total", *[9] * 4])
    if draw(False, True):
        rows = [
            [*row, f"checked on day {n} of the week" if n else "Remarks"] for n, row in enumerate(rows[:-1])
        ] + rows[-1:]
    rows.insert(draw(3, len(rows)), draw([], [""] * len(rows[0])))
    margin = draw([], [""])
    rows = [[*row, *margin] for row in (*draw(*ABOVE), *rows)]
    if draw("csv", "csv", "xlsx") == "xlsx":
        content = as_workbook(Help=[["Pick one class for each of the messages."]], Votes=rows)
    else:
        content = as_csv(
            rows,
            separator=draw(",", ";", "\t", "|"),
            newline=draw("\n", "\r\n", "\r"),
            quoting=draw(csv.QUOTE_MINIMAL, csv.QUOTE_ALL),
            encoding=draw("utf-8", "utf-8-sig", "utf-16", "cp1252"),
        )
    assert triples(read(content)) == sorted(votes)


def test_other_containers_give_the_same_votes(read, triples, expected):
    frame = pd.DataFrame(expected, columns=["item", "source", "label"])
    wide = frame.pivot(index="item", columns="source", values="label")
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as members:
        members.writestr("__MACOSX/._labels.csv", b"\0\5\26\7")
        for source, rows in frame.groupby("source"):
            members.writestr(f"{source}/labels.csv", rows[["item", "label"]].to_csv(index=False))
    contents = {
        "parquet": frame.to_parquet(),
        "wide parquet": wide.to_parquet(),
        "gzip": gzip.compress(frame.to_csv().encode()),
        "zip": archive.getvalue(),
        "json": frame.to_json(orient="records"),
        "json lines": frame.to_json(orient="records", lines=True),
        "json columns": frame.to_json(),
        "json by item": wide.to_json(orient="index"),
        "json lists": frame.to_dict("list"),
        "nested json": [
            {"id": item, "annotations": rows[["source", "label"]].to_dict("records")}
            for item, rows in frame.groupby("item")
        ],
        "no header": frame.to_csv(header=False, index=False),
        "joined end to end": frame[:10].to_csv(index=False) + frame[10:].to_csv(index=False),
        "row ids": frame.rename(columns={"item": "image_id"}).rename_axis("id").to_csv(),
        "transposed": wide.T.rename_axis("rater").to_csv(),
        "sep line": "sep=;\n" + frame.to_csv(sep=";", index=False),
    }
    for name, content in contents.items():
        assert triples(read(content)) == expected, name


@pytest.mark.parametrize("style", [{"fmt": "%d", "delimiter": ","}, {}])
def test_a_matrix_saved_as_text_keeps_its_first_row(style, read, samples, triples):
    matrix = np.load(samples / "snorkel_L.npy")
    np.savetxt(text := io.StringIO(), matrix, **style)
    clean = triples(read((samples / "snorkel_L.npy").read_bytes()))
    assert triples(read(text.getvalue())) == clean
    assert triples(read(pd.DataFrame(matrix).to_csv(index=False))) == clean


def test_a_bracketed_number_is_negative_only_among_bare_numbers(read, samples, triples):
    text = (samples / "snorkel_L_pandas.csv").read_text()
    reading = read(text.replace("-1", "(1)"))
    assert triples(reading) == triples(read(text.replace("-1", "1-"))) == triples(read(text))
    assert any("'(1)' as '-1'" in str(doubt) for doubt in reading.doubts)
    assert "(1)" in read(text.replace("-1", "(1)"), merge_spellings=False).votes.classes
    assert read("id,ann,bob\nx,(2),1\ny,(1),2\n").votes.classes == ("-2", "-1", "1", "2")
    assert read("id,ann,bob\nx,(1),(1)\ny,(1),(2)\nz,(2),-\n").votes.classes == ("(1)", "(2)")


@pytest.mark.parametrize("suffix", ["xls", "ods"])
def test_old_and_open_workbooks_give_the_same_votes(suffix, read, samples, triples, expected):
    reading = read((samples / f"workbook.{suffix}").read_bytes())
    assert triples(reading) == expected
    assert (reading.votes.time == np.datetime64("2024-03-04T09:30")).all()


def test_many_cells_in_the_far_corner_are_refused_and_not_unpacked(read):
    book = openpyxl.Workbook()
    book.active["A1"] = "id"
    for row in range(1_048_500, 1_048_576):
        book.active[f"XFD{row}"] = "x"
    book.save(data := io.BytesIO())
    with pytest.raises(InputError, match="limit"):
        read(data.getvalue())


def test_an_accent_far_into_a_file_is_read(read):
    rows = "".join(f"{n},ann,a\n" for n in range(30_000))
    for encoding in ("utf-8", "cp1252"):
        assert read(f"item,source,label\n{rows}1,René,b\n".encode(encoding)).votes.sources == ("ann", "René")


def test_spellings_are_merged_listed_and_can_be_split(read):
    text = "item,source,label\n1,ann,Spam\n1,bob,spam \n2,Ann,spam\n2,bob,ham\n3,ann,ham\n"
    reading = read(text)
    assert (reading.votes.classes, reading.votes.sources) == (("ham", "spam"), ("ann", "bob"))
    assert "Merged spellings: 'Spam' into 'spam'." in map(str, reading.notes)
    apart = read(text, merge_spellings=False).votes
    assert (apart.classes, apart.sources) == (("ham", "Spam", "spam"), ("ann", "bob", "Ann"))
    assert read(text, classes=["spam", "Spam", "ham"]).votes.label.tolist() == [1, 0, 0, 2, 2]


def test_an_open_quote_or_a_slipped_row_is_named(read):
    with pytest.raises(InputError, match="quotes on line 3"):
        read('item,source,label\n1,ann,a\n2,"bob,b\n3,ann,b\n')
    with pytest.raises(InputError, match="Row 3 has 5 cells"):
        read("item,text,source,label\n1,Hi,ann,a\n2,Well, no,bob,b\n3,Ho,ann,b\n")
    assert len(read('item\ttext\tsource\tlabel\n1\t"Hi" he said\tann\ta\n2\t"no\tbob\tb\n').votes) == 2


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("2024-03-04T09:00:00Z", "2024-03-14 11:30:00+01:30"),
        ("1709542800", "1710410400000"),
        ("04/03/2024 09:00", "14/03/2024 10:00"),
        ("3/4/2024 9:00", "3/14/2024 10:00"),
        ("4 March 2024 09:00", "14 March 2024 10:00"),
    ],
)
def test_times_in_any_spelling(first, second, read):
    time = read(f"item,source,label,time\n1,ann,a,{first}\n2,ann,b,{second}\n").votes.time
    assert time.astype(str).tolist() == ["2024-03-04T09:00:00", "2024-03-14T10:00:00"]


def test_a_date_that_could_be_either_is_not_guessed(read):
    text = "item,source,label,date\n1,ann,a,01/02/2024\n2,ann,b,03/02/2024\n"
    reading = read(text)
    assert np.isnat(reading.votes.time).all()
    assert "day or the month" in str(reading.doubts[0])
    assert read(text, day_first=True).votes.time[0] == np.datetime64("2024-02-01")
    assert read(text, day_first=False).votes.time[0] == np.datetime64("2024-01-02")


@pytest.mark.parametrize("header", [",11,12,13", "Ticket,1,2,3", "id,3,1,2", ",0.0,1.0,2.0"])
def test_sources_named_by_numbers_are_a_header_and_not_votes(header, read):
    votes = read(header + "".join(f"\n{n},{n % 3},{n % 4},1" for n in range(20))).votes
    assert (votes.sources, len(votes)) == (tuple(header.split(",")[1:]), 60)


def test_a_typo_is_pointed_out_and_can_be_merged(tmp_path, capsys):
    path = tmp_path / "votes.csv"
    path.write_text("id,ann,bob\nx,bgu,bug\n" + "".join(f"{n},bug,fee\n" for n in range(20)))
    assert main(["convert", str(path)]) == 0
    assert "'bgu'. Is that a typo?" in capsys.readouterr().err
    assert main(["convert", str(path), "--merge", "bgu=bug"]) == 0
    printed = capsys.readouterr()
    assert ("x,ann,bug" in printed.out, "typo" in printed.err) == (True, False)


@pytest.mark.parametrize(("separator", "corner"), [(" ", False), ("\t", False), (",", None), (";", None)])
def test_a_table_written_by_r(separator, corner, read, triples):
    wide = voters(np.random.default_rng(0), [0.8] * 3, 30)[0].replace("x", "NA")
    wide.insert(0, "item", [f"ticket NA {n}" for n in range(30)])
    wide.iloc[::4, 2] = "gap"
    written = wide.rename(lambda row: str(row + 1)).to_csv(sep=separator, quoting=1, index_label=corner)
    clean = wide.to_csv(index=False).replace("gap", "")
    assert triples(read(written.replace('"gap"', "NA"))) == triples(read(clean))
