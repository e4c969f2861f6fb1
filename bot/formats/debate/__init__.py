"""/debate: one motion, opposed seats, blind cross-review. `protocol.py` is the place to start."""
