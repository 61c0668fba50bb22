"""The Coach pages."""
