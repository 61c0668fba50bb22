"""Everything that only the lessons need."""
