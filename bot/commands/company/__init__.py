"""What the council knows: the brief, notes and the library."""
