"""The pages that show a fit."""
