"""A blind sample for people to rate, and their ratings read back."""
