"""Candidates, repair, and keeping a pair's sides in step."""
