"""The queue of long jobs, and the one process that runs them."""
