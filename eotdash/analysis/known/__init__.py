"""What known labels say."""
