"""/review: a board of lenses examines a document. `protocol.py` is the place to start reading."""
