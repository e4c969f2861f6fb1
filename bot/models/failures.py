"""A provider's failures, in plain words."""

import math
from collections.abc import Mapping
from typing import Any

from bot.core.text import shorten
from bot.models.calls import Model


class ModelError(Exception):
    def __init__(self, message: str, *, transient: bool = False, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.transient, self.retry_after = transient, retry_after


def broken(model: Model) -> ModelError:
    return ModelError(f"The answer from {model.name} broke off. Try again in a minute.", transient=True)


def unreachable(model: Model) -> ModelError:
    remedy = f"Check the network and the address of {model.provider.name}"
    return ModelError(f"{model.name} could not be reached. {remedy}.", transient=True)


def rejected(model: Model, status: int, body: Any, headers: Mapping[str, str]) -> ModelError:
    name, detail = model.provider.name, _detail(body)
    if status in (401, 403):
        variable = model.provider.key_variable or f"api_key_env for {name} in config.json"
        return ModelError(f"{name} did not accept the key (HTTP {status}). Check {variable} and restart.")
    if status == 402 or "insufficient_quota" in str(body):
        return ModelError(f"The {name} account is out of credit. Top it up, then try again.")
    if status == 404:
        return ModelError(f"{name} has no model “{model.id}” (HTTP 404). Check the model's name and the base URL.")
    if status == 429:
        busy = f"{name} is limiting how fast we may ask (HTTP 429). Try again in a minute."
        return ModelError(busy, transient=True, retry_after=_seconds(headers))
    if status >= 500 or status in (408, 409):
        down = f"{name} is overloaded or down (HTTP {status}). Try again in a few minutes."
        return ModelError(down, transient=True, retry_after=_seconds(headers))
    return ModelError(f"{name} rejected the request (HTTP {status}: {detail}). Try a shorter one or another model.")


def _detail(body: Any) -> str:
    while isinstance(body, dict) and (inner := body.get("error") or body.get("message")):
        body = inner
    return shorten(str(body), 300)


def _seconds(headers: Mapping[str, str]) -> float | None:
    try:
        seconds = float(headers.get("retry-after", ""))
    except ValueError:
        return None
    return max(0, seconds) if math.isfinite(seconds) else None
