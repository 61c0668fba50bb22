"""What `import eotdash` gives a program."""
