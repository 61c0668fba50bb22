"""Feedback meetings, and whether they helped."""
