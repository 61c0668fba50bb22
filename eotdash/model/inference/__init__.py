"""Three ways to approximate a posterior, for any log density."""
