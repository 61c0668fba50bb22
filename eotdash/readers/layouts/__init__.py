"""A table to the readings that it might have. Each module here and in `tools` is found by itself, and has:

propose(table: Table, options: ReadOptions) -> Iterable[Layout]      nothing, if the table is not of its kind

A table that a tool claims is offered to no other module.
"""
