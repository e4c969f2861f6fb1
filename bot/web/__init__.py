"""The HTTP port: the dashboard, health, metrics and the webhook. Imported only when a port is served."""
