"""The commands that convene a format."""
