"""Errors, money, text, posts and markup. Imports nothing else of the bot."""
