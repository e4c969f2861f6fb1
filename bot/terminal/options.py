"""The two options that every command takes."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

EnvFile = Annotated[Path | None, typer.Option("--env-file", help="Read this instead of .env in the home.")]
ConfigFile = Annotated[Path | None, typer.Option("--config", help="Read this instead of config.json in the home.")]


@dataclass(frozen=True)
class Files:
    """Where to read settings from, if not from the home."""

    env_file: Path | None = None
    config: Path | None = None


def files(context: typer.Context, env_file: Path | None, config: Path | None) -> Files:
    """Merge --env-file and --config as given after the command with those given before it."""
    before: Files = context.obj or Files()
    return Files(env_file or before.env_file, config or before.config)
