"""Runs a seat's script where it can reach nothing but the functions that it is given."""
