"""`council ask` and the other formats: the chat's own handlers, with the terminal as the door."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from bot import app
from bot import files as readers
from bot.commands.catalog import bundled_routes
from bot.config.file import Config
from bot.config.settings import Settings
from bot.core.errors import UserError
from bot.core.posts import TERMINAL
from bot.models.catalog import LOCAL_DOWNLOAD, LOCAL_MODEL
from bot.models.failures import ModelError
from bot.routing.event import Services
from bot.routing.flags import Flag, Parsed, parse_arguments
from bot.runs.answers import outcomes_of
from bot.store import approvals, audit, exports
from bot.store.runs import Run
from bot.terminal.annotate import annotate, targets
from bot.terminal.approvals import decide
from bot.terminal.options import Files
from bot.terminal.runner import command_event, see_through
from bot.terminal.screen import Screen
from bot.terminal.startup import load, tell

FLAGS = (
    Flag("file", "A file or folder for the seats to read. May be repeated.", "PATH"),
    Flag("json", "Print the run and its turns as JSON."),
    Flag("local", "Use a small open model in this process. Needs no key."),
    Flag("help", "Show this."),
)
SMALL_MODEL = "A model this small shows how the council works. Its advice is poor: do not act on it."


def deliberate(files: Files, name: str, arguments: Sequence[str]) -> int:
    routes = bundled_routes()
    format = routes.in_terminal()[name]
    flags = [*routes.commands[format.name].flags, *FLAGS]
    words, given = parse_arguments(arguments, flags)
    parsed, paths = Parsed(flags=dict(given)), [value for flag, value in given if flag == "file"]
    if parsed.flags.get("help") or words == ["-h"]:
        subject = "PATH…" if format.reads_paths else "QUESTION" if format.needs_question else "[FOCUS]"
        print(f"Usage: council {name} {subject} [FLAGS]\n")
        print("\n".join(f"  {flag.usage}\n      {flag.about}" for flag in flags))
        return 0
    if format.reads_paths:
        paths, words = paths + words, []
    settings, config = load(files, model=LOCAL_MODEL if parsed.flags.get("local") else None)
    named = [Path(path).expanduser() for path in paths]
    uploads = readers.collect(named) if named else []
    to_annotate = targets(named) if parsed.flags.get("annotate") else []
    return asyncio.run(_deliberate(settings, config, format.name, words, parsed, uploads, to_annotate))


async def _deliberate(
    settings: Settings,
    config: Config,
    command: str,
    words: list[str],
    parsed: Parsed,
    uploads: Sequence[readers.Upload],
    to_annotate: Sequence[Path],
) -> int:
    async with app.open_services(settings, config) as services:
        parsed.names, parsed.question = _names_and_question(words, services if command == "council" else None)
        has_work = parsed.question or uploads or not services.formats[command].needs_question
        if has_work and not parsed.flags.get("dry-run"):
            await _load_local_model(services)
        as_json = bool(parsed.flags.get("json"))
        screen = Screen(command_event(services, command, parsed, uploads), quiet=as_json)
        run = await see_through(screen)
        if not run:
            return 0
        await decide(services, await services.db.look(approvals.undecided, TERMINAL, run.id), quiet=as_json)
        if as_json:
            print(await _as_json(services, run, screen.attached))
        if run.conclusion:
            for path in to_annotate:
                annotate(path, run.conclusion, screen.report)
                tell(f"Appended the summary to {path}")
        return int(run.status != "completed")


def _names_and_question(words: list[str], services: Services | None) -> tuple[list[str], str]:
    """Split the arguments into leading persona names and the question.

    `ask eng finance "Do we hire?"` names personas. `ask growth is flat` does not, as its words are unquoted.
    """
    personas = services.personas["council"] if services else {}
    names = [word.lower().removeprefix("@") for word in words[:-1]]
    if all(name in personas for name in names):
        return names, "".join(words[-1:]).strip()
    return [], " ".join(words).strip()


async def _load_local_model(services: Services) -> None:
    """Load the default model if it is local, before the run, so that no download counts against a seat's time."""
    if (model := services.models.default()).local:
        size = f" ({LOCAL_DOWNLOAD})" if model.name == LOCAL_MODEL else ""
        tell(f"Loading {model.id}; the first time, it is downloaded{size}.\n{SMALL_MODEL}\n")
        try:
            await services.models.ping(model)
        except ModelError as error:
            raise UserError(str(error)) from None


async def _as_json(services: Services, run: Run, files: Sequence[Path]) -> str:
    async with services.db.read() as tx:
        turns, cost = await audit.of_run(tx, run.id), await audit.cost_of(tx, run.id)
        outcome = (await outcomes_of(tx, [run.id])).get(run.id)
    facts = {"id": run.id, "command": run.command, "status": run.status, "question": run.question}
    facts |= {"conclusion": run.conclusion, "cost_usd": cost, "files": [str(path) for path in files]}
    facts["outcome"] = outcome and outcome.model_dump(mode="json")
    rows = ", ".join(exports.json_object(exports.AUDIT_COLUMNS, turn) for turn in turns)
    return f'{exports.json_object(list(facts), list(facts.values()))[:-1]}, "turns": [{rows}]}}'
