"""Finds the words that give a test set's answers away."""
