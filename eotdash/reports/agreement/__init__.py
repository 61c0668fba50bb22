"""What is said about agreement and stand-ins, on the page, the command line and in reports alike."""
