"""Which of the proposed readings makes sense, or what to ask."""
