"""Original + rewrite -> named results, one check a file."""
