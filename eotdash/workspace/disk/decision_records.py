"""A meeting's decision as a record for JSON, and back from every format that was released."""

from dataclasses import asdict, replace

from eotdash.analysis.coaching.decisions import Decision
from eotdash.votes import Votes
from eotdash.workspace.disk.files import Record

_GONE = "gone\x1f"
"""Before a name, it makes an id that no item has."""


def to_record(decision: Decision) -> Record:
    record = asdict(decision)
    return {"source_id": record.pop("source"), "item_id": record.pop("item"), **record}


def goes_by_name(record: Record) -> bool:
    """Whether it is of format 1 or 2, which saved names. One file may hold lists of both kinds."""
    return "source_id" not in record


def from_record(record: Record) -> Decision:
    """Raises one of `files.DAMAGE` if it makes no sense."""
    fields = dict(record)
    return Decision(source=fields.pop("source_id"), item=fields.pop("item_id"), **fields)


def from_named_records(records: list[Record], votes: Votes) -> list[Decision]:
    """Those of formats 1 and 2, where an item's id is its name. A source may go by any former name."""
    decisions = [Decision(**record) for record in records]
    id_of = dict(zip(votes.sources, votes.roster.ids, strict=True))
    present = votes.items.codes_of([each.item for each in decisions])

    def by_ids(decision: Decision) -> Decision:
        name = votes.roster.former.get(decision.source, decision.source)
        item = decision.item if decision.item in present else _GONE + decision.item
        return replace(decision, source=id_of.get(name, name), item=item)

    return list(map(by_ids, decisions))
