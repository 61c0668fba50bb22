"""Exports of labelling tools. Beside `propose`, a module whose export spans several files may have:

gather(tables: list[Table]) -> list[Table]
"""
