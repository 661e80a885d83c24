"""Trials -> effects and verdicts."""
