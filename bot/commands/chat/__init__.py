"""Handlers for messages that are not commands, for single advisers, and for /start, /help and /settings."""
