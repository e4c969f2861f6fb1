"""Runs, costs and people."""
