"""What surrounds every page: the menu, the open project, and long jobs."""
