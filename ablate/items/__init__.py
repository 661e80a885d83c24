"""Test sets in, test sets out."""
