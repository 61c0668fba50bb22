"""The list of projects, and new votes for a saved fit."""
