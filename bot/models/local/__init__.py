"""A small open model, run in this process. It has no tools."""

from bot.models.local.client import Client, engine_module

__all__ = ["Client", "engine_module"]
