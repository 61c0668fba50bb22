"""The readings that won, made into Votes."""
