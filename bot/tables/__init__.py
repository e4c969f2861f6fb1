"""Spreadsheets as SQL tables: reading them as people save them, and querying them."""
