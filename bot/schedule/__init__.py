"""Times as people type and read them, and how they repeat. The entries themselves are in `store/schedule.py`."""
