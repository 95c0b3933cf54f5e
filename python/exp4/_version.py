"""A wheel has its release in place of this file."""

__version__ = "0.0.0+unknown"
