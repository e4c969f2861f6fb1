"""Providers, aliases and prices."""
