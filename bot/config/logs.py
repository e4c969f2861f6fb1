"""Logging: readable on a terminal, JSON otherwise, and never a secret."""

import logging
import sys

import structlog

from bot.config.settings import Settings


class _Redacting(structlog.stdlib.ProcessorFormatter):
    """A formatter that takes secrets out of the finished line, whichever library wrote it."""

    settings: Settings

    def format(self, record: logging.LogRecord) -> str:
        return self.settings.redact(super().format(record))


def configure(settings: Settings, level: str) -> None:
    shared: list[structlog.typing.Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        structlog.processors.format_exc_info,
    ]
    structlog.configure(
        processors=[structlog.stdlib.filter_by_level, *shared, _Redacting.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
    )
    render = structlog.dev.ConsoleRenderer() if sys.stderr.isatty() else structlog.processors.JSONRenderer()
    formatter = _Redacting(processor=render, foreign_pre_chain=shared)
    formatter.settings = settings
    handler = logging.StreamHandler()
    handler.setFormatter(formatter)
    # Libraries stay at WARNING: below it they print requests, and with them people's questions.
    logging.basicConfig(
        level=max(logging.WARNING, logging.getLevelNamesMapping()[level]), handlers=[handler], force=True
    )
    logging.getLogger("bot").setLevel(level)
    logging.captureWarnings(True)
