"""Whether a source outside the reference can replace one of its members."""
