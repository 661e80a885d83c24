"""Does my result survive when the give-away words are gone?"""

__version__ = "0.1.0"
