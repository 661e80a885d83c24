"""The two ways in which a command can fail. Each message gives the place and the remedy."""


class InputError(ValueError):
    """Bad input or usage: exit status 2."""


class RunStopped(RuntimeError):
    """The work could not go on; answers already given are in the cache. Exit status 1."""
