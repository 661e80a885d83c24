"""Templates -> the temporal-illusion benchmark."""
