"""Speech to text, and its price: on an OpenAI-compatible server, or with Whisper on this machine."""

import asyncio
import importlib
import importlib.util
import math
import re
import sys
from dataclasses import dataclass
from decimal import Decimal
from pathlib import PurePath
from typing import Any

from bot.config.file import Config
from bot.core.errors import UserError, unknown
from bot.core.language import _
from bot.core.money import ZERO, exact
from bot.core.text import shorten
from bot.models import failures, whisper
from bot.models.calls import Model
from bot.models.catalog import Catalog, unpriced
from bot.models.failures import ModelError
from bot.models.prices import FREE, Price, Usage

HOSTED, LOCAL = "openai/gpt-transcribe", "local/openai/whisper-base"
TOKENS_IN, TOKENS_OUT = 32, 6  # a second of speech, generously, for a server that bills tokens and reports none

_SIGNATURES = {
    ".ogg": b"OggS",
    ".flac": b"fLaC",
    ".wav": b"RIFF....WAVE",
    ".webm": b"\x1a\x45\xdf\xa3",
    ".m4a": b"....ftypM4[AB]",
    ".mp4": b"....ftyp",
    ".mp3": b"ID3|\xff[\xfa\xfb\xf2\xf3\xe2\xe3]",
}

# What Whisper says of silence, having learnt from subtitles. Nobody asks a council any of it.
_PHANTOMS = re.compile(
    r"(?:(?:you|thank you(?: very much)?|(?:thanks|thank you) for watching|bye|music|silence|blank audio"
    r"|продолжение следует|спасибо за просмотр|дякую за перегляд|ご視聴ありがとうございました) ?)*"
    r"|.{0,60}amara org.{0,20}|субтитры (?:сделал|создавал) \w+"
)


@dataclass(frozen=True)
class Heard:
    """A recording's words, and what is billed for them."""

    text: str  # empty for silence
    seconds: int
    usage: Usage | None = None  # if the server counted tokens


@dataclass(frozen=True)
class Transcriber:
    """A speech-to-text model, with its price."""

    model: Model
    per_hour: Decimal = ZERO  # where the price is not the model's, by the token

    def cost(self, seconds: int, usage: Usage | None = None) -> Decimal:
        tokens = usage or Usage(seconds * TOKENS_IN, seconds * TOKENS_OUT)
        return exact(self.per_hour * seconds / 3600) + self.model.price.of(tokens)

    async def hear(self, name: str, audio: bytes, seconds: int) -> Heard:
        """Transcribe a recording. Raises ModelError."""
        if self.model.local:
            return Heard(spoken(await _on_this_machine(self.model, audio)), seconds)
        answer = await _on_a_server(self.model, name, audio)
        billed, segments = answer.get("usage") or {}, answer.get("segments") or []
        silent = bool(segments) and all((segment.get("no_speech_prob") or 0) > 0.8 for segment in segments)
        return Heard(
            "" if silent else spoken(answer["text"]),
            math.ceil(float(billed.get("seconds") or answer.get("duration") or seconds)),
            Usage(billed["input_tokens"], billed.get("output_tokens") or 0) if billed.get("input_tokens") else None,
        )


def transcriber(name: str | None, models: Catalog, config: Config) -> Transcriber:
    """The transcriber of that name, or the default. Raises UserError if it cannot be called or has no known price."""
    name = name or (HOSTED if models.providers["openai"].ready else LOCAL)
    provider_name, _slash, model_id = name.partition("/")
    if not (provider := models.providers.get(provider_name.lower())):
        raise UserError(f"COUNCIL_VOICE_MODEL: {unknown('provider', provider_name, models.providers)}")
    if not model_id or provider.name == "anthropic":
        raise UserError(
            _(
                "{model} cannot transcribe. Set COUNCIL_VOICE_MODEL to one that can, such as {other}.",
                model=name,
                other=HOSTED,
            )
        )
    if not provider.ready:
        raise UserError(
            _(
                "{model} needs a key to hear voice notes. Set {key}, or type your question.",
                model=name,
                key=provider.key_variable,
            )
        )
    if provider.name == "local" and not all(map(importlib.util.find_spec, ("transformers", "av"))):
        raise UserError(_("To hear voice notes I need OPENAI_API_KEY, or the local extra installed. Please type it."))
    if provider.free:
        return Transcriber(Model(provider, model_id, FREE))
    if name in config.prices:
        return Transcriber(Model(provider, model_id, Price.configured(config.prices[name])))
    if not (listed := _published(provider.name, model_id)):
        raise unpriced(name)
    return Transcriber(Model(provider, model_id, listed[0]), listed[1])


def spoken(text: str) -> str:
    """The text, unless it is only what a model makes up for silence."""
    return "" if _PHANTOMS.fullmatch(" ".join(re.findall(r"[^\W_]+", text.casefold()))) else text.strip()


def _published(provider: str, model_id: str) -> tuple[Price, Decimal] | None:
    import genai_prices

    try:
        rates = genai_prices.calc_price(genai_prices.Usage(), model_id, provider_id=provider).model_price
    except LookupError:
        return None
    hour, audio, text = (getattr(rates, name, None) for name in ("audio_hours", "input_audio_mtok", "output_mtok"))
    if isinstance(hour, Decimal):
        return FREE, hour
    return (Price(audio, text, ZERO, ZERO), ZERO) if isinstance(audio, Decimal) and isinstance(text, Decimal) else None


async def _on_a_server(model: Model, name: str, audio: bytes) -> dict[str, Any]:
    openai, provider = await asyncio.to_thread(importlib.import_module, "openai"), model.provider
    form = "verbose_json" if "whisper" in model.id.lower() else "json"  # only Whisper says how sure it is of speech
    try:
        async with openai.AsyncOpenAI(api_key=provider.key or "none", base_url=provider.base_url, max_retries=0) as sdk:
            create = sdk.audio.transcriptions.with_raw_response.create
            upload = _upload_name(name, audio), audio
            answer = (await create(model=model.id, file=upload, response_format=form)).http_response.json()
    except openai.APIStatusError as error:
        raise failures.rejected(model, error.status_code, error.body) from error
    except openai.APIError as error:
        raise failures.unreachable(model) from error
    except ValueError:
        answer = None
    if not isinstance(answer, dict) or not isinstance(answer.get("text"), str):
        raise ModelError(
            lambda: _(
                "{model} did not answer with a transcript. Check COUNCIL_VOICE_MODEL and the base URL.",
                model=model.name,
            )
        )
    return answer


def _upload_name(name: str, audio: bytes) -> str:
    """A name that says what the recording is. Services go by the ending, and refuse .opus and .oga, which are Ogg."""
    known = (ending for ending, signature in _SIGNATURES.items() if re.match(signature, audio, re.DOTALL))
    return f"recording{next(known, PurePath(name).suffix.lower())}"


async def _on_this_machine(model: Model, audio: bytes) -> str:
    """Transcribe with Whisper in a child process, which can be stopped at any moment and gives its memory back."""
    pipe, command = asyncio.subprocess.PIPE, (sys.executable, "-P", "-m", "bot.models.whisper", model.id)
    process = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe, stderr=pipe)
    try:
        words, complaints = await process.communicate(audio)
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    if process.returncode and process.returncode < 0:
        raise ModelError(lambda: _("{model} was killed. Check the machine's memory.", model=model.name))
    if process.returncode:
        cause = complaints.decode(errors="replace").strip().rpartition("\n")[2]
        if cause in whisper.COMPLAINTS:
            raise ModelError(lambda: _(cause, model=model.id))
        raise ModelError(lambda: shorten(cause, 300))
    return words.decode()
