"""How much data is enough to say anything about a source, a pair of sources or a slice."""

ENOUGH_ITEMS = 20
"""A share of fewer items is uncertain by more than about 20 points either way, which is as much as a good
source and a poor one differ. Whatever has this many must still pass its own test."""
