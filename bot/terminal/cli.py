"""The `council` command. Each command imports its own work, so that it starts quickly."""

import gc
import io
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from bot import __version__
from bot.terminal.options import ConfigFile, EnvFile, Files, files

# Spelled out, since importing the formats to ask them would take `--help` two seconds. A test holds the two equal.
FORMATS = {
    "ask": "Ask five specialists, then the cofounder.",
    "decide": "Choose among options, by blind ballots.",
    "roundtable": "Scholar, Engineer and Muse cross-examine each other.",
    "debate": "Argue a motion from opposed seats.",
    "review": "Have a board examine a document.",
    "board": "Hold the month's meeting over your numbers.",
}

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


@app.callback(invoke_without_command=True)
def council(
    context: typer.Context,
    env_file: EnvFile = None,
    config: ConfigFile = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """An advisory board for startup founders. With no command, runs the Telegram bot."""
    context.obj = Files(env_file, config)
    if version:
        print(f"council {__version__}")
        raise typer.Exit
    if not context.invoked_subcommand:
        serve(context)


def deliberate(context: typer.Context, env_file: EnvFile = None, config: ConfigFile = None) -> None:
    from bot.terminal.deliberate import deliberate

    raise typer.Exit(deliberate(files(context, env_file, config), str(context.info_name), context.args))


# A format's flags are read by the same code as in a chat, so Typer passes them through.
_PASS_THROUGH = {"allow_extra_args": True, "ignore_unknown_options": True}
for _name, _about in FORMATS.items():
    app.command(_name, help=_about, add_help_option=False, context_settings=_PASS_THROUGH)(deliberate)


@app.command()
def serve(context: typer.Context, env_file: EnvFile = None, config: ConfigFile = None) -> None:
    """Migrate the database and run the Telegram bot."""
    from bot.terminal.serve import serve

    serve(files(context, env_file, config), receive=True)


@app.command()
def worker(context: typer.Context, env_file: EnvFile = None, config: ConfigFile = None) -> None:
    """Run councils and send their messages beside the bot. Postgres only."""
    from bot.terminal.serve import serve

    serve(files(context, env_file, config), receive=False)


@app.command()
def audit(
    context: typer.Context,
    run: Annotated[int | None, typer.Option(help="One run's turns.", min=1, max=2**62)] = None,
    persona: Annotated[str | None, typer.Option(help="One seat's turns, such as finance.")] = None,
    status: Annotated[str | None, typer.Option(help="Such as success, error or timeout.")] = None,
    since: Annotated[str | None, typer.Option(help="A date, a time, today, or an age such as 12h or 7d.")] = None,
    by: Annotated[str | None, typer.Option(help="Totals by day, persona, model or user.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Every row, as a JSON array.")] = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Every row, as CSV.")] = False,
    env_file: EnvFile = None,
    config: ConfigFile = None,
) -> None:
    """Show the audit table: one row a turn."""
    from bot.terminal.audit import Query, show

    show(files(context, env_file, config), Query(run, persona, status, since, by, as_json, as_csv))


@app.command()
def doctor(context: typer.Context, env_file: EnvFile = None, config: ConfigFile = None) -> None:
    """Check the token, database, personas, models and MCP servers."""
    from bot.terminal.doctor import examine

    raise typer.Exit(examine(files(context, env_file, config)))


@app.command()
def web(
    context: typer.Context,
    port: Annotated[int, typer.Option(help="On this machine only.", min=1, max=65535)] = 8765,
    env_file: EnvFile = None,
    config: ConfigFile = None,
) -> None:
    """Serve the dashboard of every chat, and print a link that signs you in."""
    from bot.terminal.web import web

    web(files(context, env_file, config), port)


@app.command()
def connect(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="A server under mcpServers in config.json.")],
    forget: Annotated[bool, typer.Option("--forget", help="Sign out, and delete its tokens.")] = False,
    env_file: EnvFile = None,
    config: ConfigFile = None,
) -> None:
    """Sign in to an MCP server that wants OAuth."""
    from bot.terminal.connect import connect

    connect(files(context, env_file, config), name, forget=forget)


@app.command()
def approvals(context: typer.Context, env_file: EnvFile = None, config: ConfigFile = None) -> None:
    """Approve or reject the writes that were proposed outside Telegram."""
    from bot.terminal.approvals import go_through

    go_through(files(context, env_file, config))


@app.command()
def mcp(context: typer.Context, env_file: EnvFile = None, config: ConfigFile = None) -> None:
    """Let another agent convene the board: an MCP server on stdio."""
    from bot.terminal.mcp_server import serve_agents

    serve_agents(files(context, env_file, config))


@app.command("eval")
def eval_(
    context: typer.Context,
    formats: Annotated[
        str | None, typer.Option(help="Which to set beside a plain answer, with commas between. By default, all.")
    ] = None,
    cases: Annotated[int | None, typer.Option(help="Only the first so many cases.", min=1)] = None,
    own_set: Annotated[Path | None, typer.Option("--set", help="A YAML or JSON file of your own cases.")] = None,
    kinds: Annotated[str | None, typer.Option(help="Only these: flaws, sums, leans, orders, files.")] = None,
    model: Annotated[str | None, typer.Option(help="For every seat: an alias or provider/model.")] = None,
    local: Annotated[bool, typer.Option("--local", help="Use a small open model in this process.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Spend the estimate without asking.")] = False,
    retry: Annotated[bool, typer.Option("--retry", help="Go on with the runs that failed earlier.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="The figures and every answer, as JSON.")] = False,
    env_file: EnvFile = None,
    config: ConfigFile = None,
) -> None:
    """Score each format against one plain answer. Resumes where it stopped."""
    from bot.terminal.evaluate import Choices, evaluate

    choices = Choices(formats, cases, model, local, yes, retry, as_json, own_set, kinds)
    raise typer.Exit(evaluate(files(context, env_file, config), choices))


@app.command()
def export(
    context: typer.Context,
    archive: Annotated[Path | None, typer.Argument(help="A new file, a folder, or - for standard output.")] = None,
    env_file: EnvFile = None,
    config: ConfigFile = None,
) -> None:
    """Write everything stored to one archive. Safe while the bot runs."""
    from bot.terminal.exporting import export

    export(files(context, env_file, config), archive)


@app.command("import")
def import_(
    context: typer.Context,
    archive: Annotated[Path, typer.Argument(help="What council export wrote, or - for standard input.")],
    env_file: EnvFile = None,
    config: ConfigFile = None,
) -> None:
    """Fill an empty database from an archive."""
    from bot.terminal.importing import import_

    import_(files(context, env_file, config), archive)


def main() -> None:
    os.umask(0o077)  # whatever it writes holds people's words, or a key
    gc.set_threshold(20_000)  # the SDKs define thousands of classes, which the default would scan again and again
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows, or an ASCII locale, cannot carry a seat's mark
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app(prog_name="council")
    except BrokenPipeError:  # as in `council audit --csv | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        from bot.terminal.startup import explain

        sys.exit(explain(error))
