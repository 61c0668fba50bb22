"""The mapper's controls for more than one column: headers, ranges, lists in cells, and rows to leave out."""

from dataclasses import replace
from itertools import accumulate

import streamlit as st

from eotdash.readers.names import FILE
from eotdash.readers.recipe import Layout, Named, Role, Unpack
from eotdash.readers.table import Table
from eotdash.ui.data.roles import ROLES
from eotdash.ui.data.upload import Upload

_HEADERS: dict[tuple[Named, ...], str] = {
    ("source",): "Sources",
    ("question",): "Questions",
    ("item",): "Items",
    ("block",): "Repeated blocks",
    ("class",): "Classes",
    ("source", "question"): "Source, then question",
    ("question", "source"): "Question, then source",
    ("item", "question"): "Item, then question",
    ("question", "item"): "Question, then item",
    ("source", "class"): "Source, then class",
    ("class", "source"): "Class, then source",
    ("question", "class"): "Question, then class",
    ("item", "class"): "Item, then class",
}
_UNPACK: dict[Unpack, str] = {
    "rows": "A row for each entry of",
    "columns": "A column for each entry of",
    "down": "Fill down into empty cells",
    "headings": "Make a column of the headings that stand alone in",
}
MOST_OFFERED = 1000


def with_role(layout: Layout, role: Role, *names: str) -> Layout:
    """Headers that only follow from the roles go on following them."""
    follow = replace(layout, headers=()).named == layout.headers or len(layout.votes) < 2
    changed = replace(layout.giving(role, *names), headers=() if follow else layout.headers)
    return replace(changed, listed=False) if changed.votes else changed


def show_controls(upload: Upload, layout: Layout, table: Table) -> None:
    if len(layout.votes or layout.having(Role.SOURCE)) > 1:
        choices = list(dict.fromkeys([*_HEADERS, layout.named]))
        st.selectbox(
            "The votes' headers name" if layout.votes else "The sources' headers name",
            choices,
            choices.index(layout.named),
            lambda named: _HEADERS.get(named) or ", then ".join(named),
            width=200,
            **upload.wired("headers", lambda named: upload.remap(replace(layout, headers=named))),
        )
    with st.popover("Several columns", icon=":material/view_week:"):
        _range(upload, layout, [name for name in table.cells if name != FILE])
    with st.popover("Lists and rows", icon=":material/table_rows:"):
        _unpacking(upload, layout, table)
        _skipping(upload, layout, table)
    st.button(
        "Clear",
        icon=":material/backspace:",
        help="Start from the file as it is, with no roles.",
        on_click=upload.remap,
        args=[Layout()],
    )


def _range(upload: Upload, layout: Layout, columns: list[str]) -> None:
    key = f"{upload.revision} {id(upload)}"
    first = st.selectbox("From the column", columns, key=f"first {key}")
    last = st.selectbox("To the column", columns, len(columns) - 1, key=f"last {key}")
    holding = st.text_input("Only if the header holds", key=f"holding {key}", placeholder="Anything")
    role = st.selectbox(
        "Role", list(ROLES), list(ROLES).index(Role.VOTE), ROLES.__getitem__, key=f"all {key}"
    )
    start, end = sorted((columns.index(first), columns.index(last)))
    chosen = [name for name in columns[start : end + 1] if holding.casefold() in name.casefold()]
    st.button(
        f"Give it to these {len(chosen):,}", on_click=upload.remap, args=[with_role(layout, role, *chosen)]
    )


def _unpacking(upload: Upload, layout: Layout, table: Table) -> None:
    """An object's fields are columns already, so each start of a path is on offer too."""
    paths = (path for name in table.cells for path in accumulate(name.split("."), "{}.{}".format))
    offered = list(dict.fromkeys([*layout.unpack, *paths]))[:MOST_OFFERED]
    for how, label in _UNPACK.items():

        def change(names: list[str], how: Unpack = how) -> None:
            steps = {name: each for name, each in layout.unpack.items() if each != how} | dict.fromkeys(
                names, how
            )
            gone = tuple(layout.unpack.keys() - steps.keys())
            upload.remap(
                replace(layout, unpack={n: each for n, each in steps.items() if not n.startswith(gone)})
            )

        now = [name for name, each in layout.unpack.items() if each == how]
        st.multiselect(label, offered, now, select_all=False, **upload.wired(how, change))


def _skipping(upload: Upload, layout: Layout, table: Table) -> None:
    columns = list(table.cells)
    usual = next(iter([*layout.skip, *layout.having(Role.SOURCE)]), FILE)
    name = st.selectbox(
        "Leave out the rows in which", columns, columns.index(usual), key=f"skip {id(upload)} {usual}"
    )
    now = layout.skip.get(name, ())

    def skip(values: list[str]) -> None:
        upload.remap(replace(layout, skip={**layout.skip, name: tuple(values)}))

    offered = list(dict.fromkeys([*now, *filter(None, table.cells[name].texts[:MOST_OFFERED])]))
    st.multiselect("is one of", offered, now, select_all=False, **upload.wired(f"skip {name}", skip))
    if len(source := layout.having(Role.SOURCE)) == 1:
        st.multiselect(
            "Sources whose answers are known labels",
            list(dict.fromkeys([*layout.gold_sources, *table.cells[source[0]].some])),
            layout.gold_sources,
            select_all=False,
            **upload.wired("gold", lambda names: upload.remap(replace(layout, gold_sources=tuple(names)))),
        )
    st.toggle(
        "No column of votes: each source says yes to the items that it lists",
        layout.listed,
        **upload.wired(
            "listed",
            lambda on: upload.remap(
                replace(layout.giving(Role.IGNORED, *layout.votes), listed=on, headers=())
            ),
        ),
    )
