"""Parses, sentences, edits and alignment."""
