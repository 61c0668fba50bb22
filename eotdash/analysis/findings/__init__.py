"""What is wrong with each source, and with the team."""
