"""promptfoo's results, as JSON or JSON Lines. The graders of an output are its sources."""

from collections import Counter
from collections.abc import Iterator

from eotdash.readers.cells import tidy
from eotdash.readers.column import count_distinct
from eotdash.readers.recipe import Layout
from eotdash.readers.table import Record, Table, as_record, as_records, origin
from eotdash.readers.tools import form
from eotdash.readers.tools.tool import Tool


def _results(record: Record) -> list[Record]:
    inner = record.get("results", record)
    results = as_records(inner.get("results", inner) if isinstance(inner, dict) else inner)
    return [result for result in results if "testIdx" in result and "promptIdx" in result]


def _name(provider: object) -> str:
    return tidy(provider.get("label") or provider.get("id") if isinstance(provider, dict) else provider)


def _flattened(table: Table) -> Table:
    rows = []
    for record in table.records:
        for result in _results(record):
            item = {name: result.get(name) for name in ("testIdx", "promptIdx", "vars")}
            item |= {
                "model": _name(result.get("provider")),
                "output": tidy(as_record(result.get("response")).get("output")),
            }
            graded = as_records(as_record(result.get("gradingResult")).get("componentResults"))
            usual = as_record(as_record(result.get("testCase")).get("options")).get("provider")
            times = Counter[tuple[str, str]]()
            # A set of assertions is listed beside its members.
            for each in [each for each in graded if not each.get("componentResults")] or [{}]:
                assertion = as_record(each.get("assertion"))
                grader, check = (
                    _name(assertion.get("provider") or usual),
                    tidy(assertion.get("metric") or assertion.get("type")),
                )
                times[grader, check] += 1
                check += f" {times[grader, check]}" if times[grader, check] > 1 else ""
                vote = {"grader": grader, "check": check, "pass": tidy(each.get("pass")).lower()}
                rows.append(item | vote | {"score": each.get("score")} | origin(record))
    return table.with_rows(rows)


def _layouts(table: Table) -> Iterator[Layout]:
    cells, about = table.cells, [name for name in table.cells if name.startswith("vars.")]
    item, grader, check = ["testIdx", *form.varying(cells, "promptIdx")], cells["grader"], cells["check"]
    graded = {"item": item, "vote": "pass", "about": ["output", *about]}
    if (
        count_distinct(check.codes[grader.filled], grader.codes[grader.filled])
        > check.take(grader.filled).distinct
    ):
        yield form.layout(cells, source="grader", question=form.varying(cells, "check"), **graded)
    elif cells["promptIdx"].distinct > 1 and cells["output"].votes:  # The tested models pick a class.
        source = "model" if cells["model"].distinct == cells["promptIdx"].distinct else ["model", "promptIdx"]
        yield form.layout(cells, item="testIdx", source=source, vote="output", about=about)
    else:
        yield form.layout(cells, source="check", **graded)


TOOL = Tool(
    "promptfoo results",
    lambda table: any(map(_results, table.records[:1])),
    _layouts,
    _flattened,
    trimmed=r"^vars\.",
)
