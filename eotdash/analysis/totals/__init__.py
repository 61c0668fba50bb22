"""What the labels add up to."""
