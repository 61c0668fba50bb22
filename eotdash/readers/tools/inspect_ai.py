"""Inspect's logs. The scorers are the sources, or else the models, where each log has the same one scorer."""

from collections.abc import Iterator

from eotdash.readers import names
from eotdash.readers.cells import tidy
from eotdash.readers.column import count_distinct
from eotdash.readers.names import FILE
from eotdash.readers.recipe import Layout
from eotdash.readers.table import Table, as_list, as_record, as_records, origin
from eotdash.readers.tools import form
from eotdash.readers.tools.tool import Tool


def _recognises(table: Table) -> bool:
    return table.has_key("eval", "samples") or table.has_key("id", "epoch", "input", "scores")


def _flattened(table: Table) -> Table:
    rows = []
    for log in table.records:
        run = as_record(log.get("eval"))
        for sample in as_records(log.get("samples", log)):
            asked = next(reversed(as_list(sample.get("input"))), None)  # Text, or a chat's messages.
            item = {"task": run.get("task"), "model": run.get("model"), "id": sample.get("id")}
            item |= {"epoch": sample.get("epoch"), "input": as_record(asked).get("content", asked)}
            for scorer, score in as_record(sample.get("scores")).items():
                vote = {
                    "scorer": scorer,
                    **{name: as_record(score).get(name) for name in ("value", "answer")},
                }
                rows.append(item | vote | {"target": tidy(sample.get("target"))} | origin(log))
    return table.with_rows(rows)


def _layouts(table: Table) -> Iterator[Layout]:
    cells = table.cells
    values = [c for c in ("value", *names.with_prefix(cells, "value.")) if c in cells and cells[c].distinct]
    sample = [*form.varying(cells, "task"), "id"]
    if cells["scorer"].distinct == 1 < cells["model"].distinct:
        picks_a_class = not cells["answer"].votes.keys().isdisjoint(cells["target"].votes)
        votes, known = (["answer"], "target") if picks_a_class else (values, None)
        yield form.layout(cells, item=sample, source="model", vote=votes, known=known, about="input")
        return
    # Each model and each epoch has an output of its own. One output may have been scored in several logs.
    item = [*form.varying(cells, "model"), *sample, *form.varying(cells, "epoch")]
    is_scored_again = count_distinct(*(cells[name].codes for name in (*item, "scorer"))) < len(cells[FILE])
    source = [FILE, *form.varying(cells, "scorer")] if is_scored_again else ["scorer"]
    yield form.layout(cells, item=item, source=source, vote=values, about="input")


TOOL = Tool("an Inspect log", _recognises, _layouts, _flattened, trimmed=r"^value\.")
