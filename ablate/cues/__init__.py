"""Lexicon + parse -> cue spans."""
