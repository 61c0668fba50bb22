"""The stored formats, and how a file is replaced safely."""
