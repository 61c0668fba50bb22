"""The Coach page: its three tabs, and the meeting."""
