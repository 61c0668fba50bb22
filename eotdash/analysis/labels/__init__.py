"""The answer for each item."""
