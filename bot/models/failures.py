"""A provider's failures, in plain words."""

import re
from collections.abc import Callable
from typing import Any

from bot.core.language import ENGLISH, _, speaking
from bot.core.text import shorten
from bot.models.calls import Feature, Model

# Providers agree on no status for these, so the body decides. Its words are theirs, not ours.
_CANNOT_PAY = re.compile(
    "insufficient.(quota|balance|credit)|exceeded_current_quota|credit.balance|available credits"
    "|spend(ing)?.limit|usage.limit|billing_(error|hard_limit)",
    re.IGNORECASE,
)
_NO_SUCH_MODEL = re.compile("model_not_found|not a valid model", re.IGNORECASE)
_TOO_LONG = re.compile("prompt is too long|context.(length|size|window)", re.IGNORECASE)
_LACKS: dict[Feature, re.Pattern[str]] = {
    "search": re.compile("web.search", re.IGNORECASE),
    "tools": re.compile("support tool|tools? .{0,30}(not supported|requires --)|tool choice requires", re.IGNORECASE),
    "schema": re.compile("response_format|json_schema", re.IGNORECASE),
    "effort": re.compile("effort|support (thinking|reasoning)|(thinking|reasoning).{0,30}not supported", re.IGNORECASE),
}


class ModelError(Exception):
    """Why there is no answer. As a string it is English, for the audit table; `words()` is for the chat."""

    def __init__(self, words: Callable[[], str], *, status: str = "error", lacks: Feature | None = None) -> None:
        with speaking(ENGLISH):
            super().__init__(words())
        self.words, self.status, self.lacks = words, status, lacks


class Unavailable(ModelError):
    """The model is down or cannot be paid, so another may answer in its place."""


class Transient(Unavailable):
    """A failure that may pass, so the same call is worth making again."""

    def __init__(self, words: Callable[[], str], retry_after: float | None = None) -> None:
        super().__init__(words)
        self.retry_after = retry_after


def broken(model: Model) -> ModelError:
    return Transient(lambda: _("The answer from {model} broke off. Try again in a minute.", model=model.name))


def unreachable(model: Model) -> ModelError:
    return Transient(
        lambda: _(
            "{model} could not be reached. Check the network and the address of {provider}.",
            model=model.name,
            provider=model.provider.name,
        )
    )


def too_long(model: Model) -> ModelError:
    if model.provider.name == "ollama":
        return ModelError(
            lambda: _(
                "This is too long for the context that Ollama gives {model}, so it was not read whole. "
                "Send less, or start Ollama with a larger OLLAMA_CONTEXT_LENGTH, such as 32768.",
                model=model.name,
            )
        )
    return ModelError(
        lambda: _(
            "This is too long for the context of {model}. Send less, or use a model with a larger context.",
            model=model.name,
        )
    )


def rejected(model: Model, status: int, body: Any, retry_after: float | None = None) -> ModelError:
    said, variable = str(body), model.provider.key_variable or "api_key_env"
    facts = {"provider": model.provider.name, "id": model.id, "status": status, "detail": _detail(body)}
    if "in_flight_budget_exhausted" in said:  # OpenRouter's 402 while other calls hold the credit
        status = 429
    elif status == 402 or _CANNOT_PAY.search(said) or (status == 403 and "limit_source" in said):
        return Unavailable(
            lambda: _(
                "The {provider} account is out of credit, or has reached a spending limit. "
                "Top it up or raise the limit on its billing page, then try again.",
                **facts,
            )
        )
    lacks = next((feature for feature, sign in _LACKS.items() if sign.search(said)), None)
    if status == 401:
        return ModelError(
            lambda: _("{provider} did not accept the key (HTTP 401). Check {key} and restart.", key=variable, **facts)
        )
    if status == 403:
        return ModelError(
            lambda: _("{provider} refused (HTTP 403: {detail}). Check {key} and its rights.", key=variable, **facts)
        )
    if status == 429:
        return Transient(
            lambda: _("{provider} is limiting how fast we may ask (HTTP {status}). Try again in a minute.", **facts),
            retry_after,
        )
    if _TOO_LONG.search(said):
        return too_long(model)
    if (status >= 500 or status in (408, 409)) and lacks != "tools":  # llama.cpp refuses tools with a 500
        return Transient(
            lambda: _("{provider} is overloaded or down (HTTP {status}). Try again in a few minutes.", **facts),
            retry_after,
        )
    if (status == 404 and not lacks) or _NO_SUCH_MODEL.search(said):
        # A gateway with only Chat Completions finds no such page, and says nothing of the model.
        no_page = model.on_responses and "model" not in said.lower()
        return ModelError(
            lambda: _("{provider} has no model “{id}” (HTTP {status}). Check its name and the base URL.", **facts),
            lacks="responses" if no_page else None,
        )
    return ModelError(
        lambda: _("{provider} rejected the request (HTTP {status}: {detail}). Try another model.", **facts),
        lacks=lacks,
    )


def _detail(body: Any) -> str:
    while isinstance(body, dict) and (inner := body.get("error") or body.get("message")):
        body = inner
    return shorten(str(body), 300)
