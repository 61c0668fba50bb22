"""What kind of voter each source is: one-sided, a copy, in a camp, lenient."""
