"""A first start on a terminal asks for the bot token and a model key, checks both, and saves them."""

import asyncio
from collections.abc import Callable, Coroutine
from getpass import getpass
from pathlib import Path

from bot.config.file import Config
from bot.config.settings import Settings
from bot.core.errors import UserError
from bot.core.text import decode
from bot.models.catalog import Catalog, NoKey
from bot.models.failures import ModelError
from bot.telegram.client import connect
from bot.terminal.options import Files
from bot.terminal.startup import tell


def complete(settings: Settings, config: Config, files: Files) -> Settings:
    if not settings.telegram_bot_token:
        tell("\nIn Telegram, send /newbot to @BotFather. It answers with a token.")
        settings = _obtain("Bot token", lambda _: "TELEGRAM_BOT_TOKEN", _check_token, files)
    try:
        Catalog(settings, config).get(settings.council_model)
    except NoKey:
        variable = str(Catalog(settings, config).describe(settings.council_model).provider.key_variable)
        tell(f"\nThe council needs a model: paste your {variable}, or an OpenRouter key.")
        settings = _obtain(
            "Model key",
            lambda key: "OPENROUTER_API_KEY" if key.startswith("sk-or-") else variable,
            lambda trial: _check_key(trial, config),
            files,
        )
    except UserError:
        pass  # start-up explains it
    return settings


def _obtain(
    label: str,
    variable_for: Callable[[str], str],
    check: Callable[[Settings], Coroutine[None, None, None]],
    files: Files,
) -> Settings:
    while True:
        # typer.prompt asks before it turns the echo off, which throws away whatever was pasted in between.
        if not (value := getpass(f"{label} (not shown): ").strip(" \"'")):
            continue
        try:
            trial = Settings.load(files.env_file, **{variable_for(value): value})
            asyncio.run(check(trial))
        except (UserError, ModelError) as error:
            tell(str(error))
        else:
            _save(trial.env_file, variable_for(value), value)
            tell(f"That works. Saved in {trial.env_file}")
            return Settings.load(files.env_file)


async def _check_token(settings: Settings) -> None:
    tell("Checking it with Telegram…")
    async with connect(settings):
        pass


async def _check_key(settings: Settings, config: Config) -> None:
    models = Catalog(settings, config)
    try:
        model = models.default()
        tell(f"Checking it with one tiny call to {model.name}. The first one can take half a minute…")
        if model.provider.name == "openrouter" and (listed := await models.nearest_listed(model)) != model:
            await models.ping(listed)
            tell(f"OpenRouter does not list {model.id}, so {listed.id} is now the default model.")
            _save(settings.env_file, "COUNCIL_MODEL", listed.name)
        else:
            await models.ping(model)
    finally:
        await models.close()


def _save(path: Path, variable: str, value: str) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.touch(mode=0o600)
    path.chmod(0o600)
    lines = [*decode(path.read_bytes()).splitlines(), f"{variable}={value}"]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
