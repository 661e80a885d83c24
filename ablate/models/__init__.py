"""What a model can do, the back ends that do it, and the cache."""
