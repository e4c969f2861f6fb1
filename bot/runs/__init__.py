"""Carries a request out: the gates, the queue, the chamber and its journal."""
