"""Telegram, the model providers and Postgres, on loopback."""
