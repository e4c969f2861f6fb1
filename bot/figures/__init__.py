"""Reads the numbers in an answer and checks them. No model takes part."""
