"""Erases what a founder asks to have forgotten, and everything made from it."""
