"""A posterior and the known labels in; honest probabilities, and joint draws of the labels, out."""
