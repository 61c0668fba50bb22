"""A layout applied to a table. This is the only code that turns columns into answers."""
