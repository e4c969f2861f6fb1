"""Settings, from the environment and then `.env`."""

import io
import os
import re
from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

import platformdirs
from dotenv.parser import parse_stream
from pydantic import (
    AfterValidator,
    AliasChoices,
    BeforeValidator,
    Field,
    PrivateAttr,
    SecretStr,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, DotEnvSettingsSource, SettingsConfigDict

from bot.core.errors import SettingsError
from bot.core.text import decode, encoding_of

_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD")


def _web_address(url: str) -> str:
    if not re.fullmatch(r"https?://[^\s/]+\S*", url):
        raise ValueError("should be an address that starts with http:// or https://")
    return url.rstrip("/")


def _ids(value: str) -> list[str]:
    return re.findall(r"[^\s,;\[\]\"']+", value)


def _database(value: str) -> str:
    if not re.fullmatch(r"postgres(ql)?(\+\w+)?://\S+|sqlite(\+\w+)?:///.+", value):
        raise ValueError("should look like postgresql://user:password@host/database, or be left out for SQLite")
    return value


def _default_home() -> Path:
    return platformdirs.user_data_path("council", appauthor=False).absolute()


Url = Annotated[str, AfterValidator(_web_address)]
Usd = Annotated[Decimal, BeforeValidator(lambda value: str(value).strip("$ ")), Field(ge=0, le=10**7)]
Level = Annotated[Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)]


class Settings(BaseSettings):
    """Every variable that the bot reads. Their descriptions are the manual's."""

    model_config = SettingsConfigDict(
        extra="ignore", frozen=True, validate_default=False, env_ignore_empty=True, enable_decoding=False
    )

    telegram_bot_token: SecretStr | None = Field(None, description="The bot's token, from @BotFather.")
    telegram_api_url: Url = Field("https://api.telegram.org", description="A Bot API server's root.")
    database_url: Annotated[str, AfterValidator(_database)] | None = Field(
        None, description="A Postgres address, `?sslmode=` included. Without one, SQLite: `council.db` in the home."
    )
    council_home: Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())] = Field(
        default_factory=_default_home,
        description="Holds `.env`, `config.json`, the SQLite database, `personas/` and `memory/`. "
        "By default, the platform's user-data folder.",
    )
    council_allowed_users: Annotated[frozenset[int], BeforeValidator(_ids)] = Field(
        frozenset(), description="Telegram ids, comma-separated. Each is an owner."
    )
    council_model: str = Field("sonnet", description="The default model: an alias or `provider/model`.")
    council_fallback_model: str | None = Field(
        None, description="Answers a turn whose own model is down or cannot be paid. The answer and its row say so."
    )
    council_daily_budget_usd: Usd = Field(Decimal(5), description="The most the whole installation spends in a day.")
    council_member_share: Decimal = Field(
        Decimal("0.5"), ge=0, le=1, description="The part of it that those who are not owners may spend, together."
    )
    council_timezone: ZoneInfo = Field(ZoneInfo("UTC"), description="Where the day ends, such as `Europe/Kyiv`.")
    council_headroom_usd: Usd = Field(
        Decimal(2),
        validation_alias=AliasChoices("council_headroom_usd", "openclaw_council_usd_budget"),
        description="What must be left for `/council` to start. Also read as `OPENCLAW_COUNCIL_USD_BUDGET`.",
    )
    council_call_cap_usd: Usd = Field(Decimal("0.50"), description="The most that one model call may cost at worst.")
    council_rate_limit_seconds: int = Field(
        60, ge=0, le=10**7, description="Each person gets one multi-seat run and ten single turns in it. 0 is off."
    )
    council_seat_timeout_seconds: float | None = Field(
        None, gt=0, description="How long a seat may take. By default 90; 300 in a review or on a `local/` model."
    )
    council_worker_timeout_seconds: float = Field(
        30, ge=1, description="The silence after which a worker's runs are taken over."
    )
    council_webhook_url: Url | None = Field(None, description="Receive updates at this address, instead of polling.")
    council_webhook_secret: SecretStr | None = Field(None, description="Required with a webhook.")
    council_public_url: Url | None = Field(
        None, description="Where people reach `COUNCIL_PORT`. Turns on the dashboard, and with HTTPS the Mini App."
    )
    council_port: int | None = Field(
        None,
        ge=1,
        le=65535,
        description="Serves `/healthz`, `/metrics`, the webhook and the dashboard. 8080 with either of the last two.",
    )
    council_host: str = Field("0.0.0.0", description="The interface that the port is opened on.")
    council_metrics_token: SecretStr | None = Field(
        None, description="The bearer token for `/metrics`, which is shut without one beside a webhook or dashboard."
    )
    council_voice_model: str | None = Field(
        None,
        description="Transcribes voice notes: `provider/model` on an OpenAI-compatible server, or "
        "`local/openai/whisper-base`. By default `openai/gpt-transcribe` with an OpenAI key, else the local one.",
    )
    council_private_links: bool = Field(
        False, description="Whether a link in a question may lead to a private or loopback address."
    )
    council_log_level: Level = Field("INFO", description="DEBUG, INFO, WARNING or ERROR.")

    _variables: dict[str, str] = PrivateAttr(default_factory=dict)
    _env_file: Path = PrivateAttr()

    @classmethod
    def load(cls, env_file: Path | None = None, **overrides: str) -> Self:
        """Read the settings from the environment and the `.env` file. Raises SettingsError.

        The working directory is never consulted: a repository under review must not name endpoints.
        """
        if env_file and not env_file.is_file():
            raise SettingsError(f"--env-file {env_file} is not a file. Check the path.")
        env_file = env_file or Path(os.environ.get("COUNCIL_HOME", "").strip() or _default_home()).expanduser() / ".env"
        encoding = _checked_encoding(env_file)
        given: dict[str, Any] = {name.lower(): value for name, value in overrides.items()}
        try:
            settings = cls(_env_file=env_file, _env_file_encoding=encoding, **given)
        except ValidationError as error:
            wrong = (f"{str(e['loc'][0]).upper()}: {e['msg'].removeprefix('Value error, ')}" for e in error.errors())
            raise SettingsError(f"{'; '.join(wrong)}. Mend it in the environment or in {env_file}.") from None
        # config.json names variables of its own, such as a provider's key.
        saved = DotEnvSettingsSource(cls, env_file, encoding, case_sensitive=True).env_vars
        settings._variables = _tidy(saved) | _tidy(os.environ) | overrides
        settings._env_file = env_file
        return settings

    @model_validator(mode="before")
    @classmethod
    def _as_meant(cls, values: Mapping[str, str | None]) -> dict[str, str]:
        return _tidy(values)

    @property
    def env_file(self) -> Path:
        return self._env_file

    @property
    def member_budget_usd(self) -> Decimal:
        return self.council_daily_budget_usd * self.council_member_share

    @property
    def mini_app_url(self) -> str | None:
        """The Mini App's address, or None unless the public URL is HTTPS, which Telegram requires."""
        secure = (self.council_public_url or "").startswith("https://")
        return f"{self.council_public_url}/app/telegram" if secure else None

    def variable(self, name: str) -> str | None:
        """The value of any variable in the environment or `.env`, such as a provider's key."""
        return self._variables.get(name)

    def redact(self, text: str) -> str:
        secrets = [value for name, value in self._variables.items() if _SECRET_NAME.search(name.upper())]
        # A token's colon is percent-encoded in some URLs, so its second half is a secret by itself.
        secrets += [secret.rpartition(":")[2] for secret in secrets]
        secrets += re.findall(r"://[^:/]*:(.*)@", self.database_url or "")
        for secret in secrets:
            if len(secret) >= 10:
                text = text.replace(secret, "[secret]")
        return text


def _tidy(variables: Mapping[str, str | None]) -> dict[str, str]:
    """Drop blank variables, and strip the others of spaces and of the curly quotes that an editor adds."""
    stripped = {name: (value or "").strip().strip("“”‘’") for name, value in variables.items()}
    return {name: value for name, value in stripped.items() if value}


def _checked_encoding(path: Path) -> str | None:
    """Check that every line of a `.env` file parses, and return its encoding. Raises SettingsError.

    The library skips a line that it cannot read, and a budget must not be dropped in silence.
    """
    try:
        data = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise SettingsError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from None
    for binding in parse_stream(io.StringIO(decode(data))):
        if binding.error:
            raise SettingsError(f"{path}, line {binding.original.line}: write each setting as NAME=value.")
    return encoding_of(data)
