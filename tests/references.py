"""The docs' reference tables, written from the code: `uv run python -m tests.references`."""

import re
from pathlib import Path

import typer.main

from bot.commands.catalog import bundled_routes
from bot.config.personas import in_order, load_personas
from bot.config.settings import Settings
from bot.core.bundled import bundled
from bot.formats.review import modes
from bot.intake.submission import COMMON_FLAGS
from bot.models.catalog import ALIASES, PROVIDERS
from bot.models.prices import published
from bot.terminal import cli, deliberate

DOCS = Path(__file__).parents[1] / "docs"
GENERATED = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def table(head, rows):
    lines = [head, ["---"] * len(head), *rows]
    return "".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |\n" for line in lines)


def code(text):
    return f"`{text.strip()}`"


def _commands():
    return bundled_routes().commands


def chat_commands():
    return table(["Command", "Does"], [(code(f"/{c.name} {c.usage}"), c.about) for c in _commands().values()])


def flags():
    """Each flag once: those of every format, then each format's own."""
    routes = bundled_routes()
    own = {each.name: routes.commands[each.name].flags for each in routes.in_terminal().values()}
    own["roundtable"] = [flag for flag in own["roundtable"] if flag not in own["review"]]  # those make it a review
    groups = {"all": COMMON_FLAGS}
    groups |= {code(f"/{name}"): [flag for flag in some if flag not in COMMON_FLAGS] for name, some in own.items()}
    groups["terminal"] = deliberate.FLAGS
    rows = [(where, code(flag.usage), flag.about) for where, some in groups.items() for flag in some]
    return table(["In", "Flag", "Meaning"], rows)


def terminal_commands():
    def options(command):
        own = [each for each in command.params if each.name not in ("env_file", "config")]
        return "<br>".join(f"{code(each.opts[0])} {each.help or ''}".strip() for each in own)

    group = typer.main.get_command(cli.app)
    commands = {name: group.get_command(None, name) for name in group.list_commands(None)}
    rows = [(code(f"council {name}"), " ".join(each.help.split()), options(each)) for name, each in commands.items()]
    return table(["Command", "Does", "Options"], rows)


def settings():
    def default(field):
        return code(str(field.default)) if not field.default_factory and field.default else ""

    rows = [(code(name.upper()), default(field), field.description) for name, field in Settings.model_fields.items()]
    return table(["Variable", "Default", "Meaning"], rows)


def providers():
    def key(name):
        return "none; free" if name == "ollama" else code(f"{name.upper()}_API_KEY")

    rows = [(code(name), key(name), code(f"{name.upper()}_BASE_URL"), code(url)) for name, url in PROVIDERS.items()]
    return table(["Provider", "Key", "Address", "Default address"], rows)


def aliases():
    prices = {alias: published(*name.split("/"))[0] for alias, name in ALIASES.items()}
    rows = [(code(a), code(ALIASES[a]), f"${price.input:.2f}", f"${price.output:.2f}") for a, price in prices.items()]
    return table(["Alias", "Model", "Input", "Output"], rows)


def lenses():
    personas = load_personas([bundled("personas")])
    seated = [*in_order(personas["review"].values()), *(each for each in personas["council"].values() if each.keywords)]
    rows = [(", ".join(map(code, (each.id, *each.aliases))), each.role, ", ".join(each.keywords)) for each in seated]
    return table(["Lens", "Looks at", "Called by the words"], rows)


def boards():
    rows = [
        (code(name), ", ".join(board.lenses), ", ".join(filter(None, (board.mode, board.size))))
        for name, board in modes.PRESETS.items()
    ]
    return table(["Preset", "Lenses", "Mode"], rows)


def refreshed(page):
    return GENERATED.sub(lambda block: block[1] + globals()[block[2]]() + block[3], page.read_text())


if __name__ == "__main__":
    for each in DOCS.glob("*.md"):
        each.write_text(refreshed(each))
