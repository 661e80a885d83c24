"""Arguments and progress; no logic."""
