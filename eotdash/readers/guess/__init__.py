"""A layout for a table that comes with none: the readings that it might have, and the best or a question."""
