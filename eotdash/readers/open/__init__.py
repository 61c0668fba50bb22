"""Bytes to tables. A kind of file is a module here that is found by itself, and has two functions:

accepts(data: bytes) -> bool
tables(data: bytes, options: ReadOptions) -> list[Table]
"""
