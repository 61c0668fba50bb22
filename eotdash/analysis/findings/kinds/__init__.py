"""A test for each kind of fault, which wants an effect that matters and more evidence than chance gives.

Each module here is found by itself, and has one function:

    find(inquiry: Inquiry) -> Iterable[Finding]
"""
