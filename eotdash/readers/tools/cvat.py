"""CVAT for images: an XML file for each annotator's job, with a tag on each image."""

from eotdash.readers import names
from eotdash.readers.cells import answer, tidy
from eotdash.readers.names import FILE
from eotdash.readers.recipe import Layout
from eotdash.readers.table import Record, Table, as_records, origin
from eotdash.readers.tools import form
from eotdash.readers.tools.tool import Tool


def _flattened(table: Table) -> Table:
    """A tag's attributes are further questions."""
    rows = []
    for job in table.records:
        for image in as_records(job.get("image")):
            tags = as_records(image.get("tag"))
            fields = (field for tag in tags for field in as_records(tag.get("attribute")))
            answers: Record = {"tag": answer([tag.get("label") for tag in tags] or None)}
            answers |= {tidy(field.get("name")): field.get("value") for field in fields}
            rows.append({"name": image.get("name"), "answer": answers} | origin(job))
    return table.with_rows(rows)


def _layouts(table: Table) -> list[Layout]:
    return form.of_form(table.cells, "name", FILE, list(names.with_prefix(table.cells, "answer.")), [])


TOOL = Tool("a CVAT export", lambda table: table.has_key("version", "image", "meta"), _layouts, _flattened)
