"""Further analyses of a finished run."""
