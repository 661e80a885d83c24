"""Models that run on this computer, through transformers."""
