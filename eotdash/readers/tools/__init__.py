"""Exports of labelling tools. Each module that has a `TOOL` is found by itself."""
