"""Turns a message into a request: its question, its seats and its evidence."""
