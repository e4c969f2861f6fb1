"""The HTTP port: health, metrics and the webhook. Imported only when a port is served."""
