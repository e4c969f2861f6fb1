"""An advisory board for startup founders."""

__version__ = "0.3.0"
