"""The dashboard: read-only pages, drawn on the server. `routes.py` lists them."""
