"""What the council knows and remembers."""
