"""A study from its settings to its folder."""
