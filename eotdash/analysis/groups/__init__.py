"""The results by groups of sources, and by slices of the items."""
