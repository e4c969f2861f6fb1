"""Brings the catalogues up to date with the source: `uv run python -m tests.catalogues [NEW_LANGUAGE]`."""

import ast
import sys
from pathlib import Path

from babel.messages import Catalog, pofile
from babel.messages.extract import extract_from_file

from bot.config.personas import load_personas
from bot.core.language import CATALOGUES

ROOT = Path(__file__).parents[1]
TRANSLATED = sorted(path.stem for path in CATALOGUES.glob("*.po"))
KEYWORDS = {"_": (1,), "N_": (1,), "ngettext": (1, 2)}  # which arguments are messages
HEADER = """\
# Council's own words in {language}. Model-written: no native speaker has reviewed them.
# docs/languages.md has the glossary, and says how to refresh this file."""


def in_python(source):
    """Babel's reader of Python silently skips a message inside an f-string, or inside another message's call."""
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        places = KEYWORDS.get(getattr(call.func, "id", ""))
        if places and isinstance(call.args[0], ast.Constant):
            words = tuple(call.args[place - 1].value for place in places)
            yield words if len(words) > 1 else words[0]


def messages():
    """Each is a string, or a singular and a plural."""
    for path in sorted((ROOT / "bot").rglob("*.py")):
        yield from in_python(path.read_text(encoding="utf-8"))
    for path in sorted((ROOT / "bot").rglob("*.html")):
        for found in extract_from_file("jinja2.ext:babel_extract", path, KEYWORDS, options={"silent": "false"}):
            yield found[1]
    for seats in load_personas([ROOT / "personas"]).values():
        for persona in seats.values():
            yield from (persona.name, persona.role)


def read(language):
    with (CATALOGUES / f"{language}.po").open("rb") as source:
        return pofile.read_po(source, abort_invalid=True)


def write(catalogue):
    with (CATALOGUES / f"{catalogue.locale}.po").open("wb") as target:
        pofile.write_po(target, catalogue, width=120, no_location=True, ignore_obsolete=True)


def refreshed(language, wanted):
    """A new message comes in empty. A reworded one keeps its old translation, marked fuzzy."""
    if (CATALOGUES / f"{language}.po").exists():
        catalogue = read(language)
    else:
        catalogue = Catalog(language, project="Council", version="messages", fuzzy=False, language_team="none")
        catalogue.last_translator, catalogue.msgid_bugs_address = "a language model", "none"
        catalogue.revision_date = catalogue.creation_date
        catalogue.header_comment = HEADER.format(language=catalogue.locale.english_name)
    template = Catalog()
    for message in wanted:
        template.add(message)
    catalogue.update(template, update_creation_date=False)
    for message in catalogue:
        message.flags &= {"fuzzy"}  # Babel guesses at formats, and takes “20% for” for one
    return catalogue


def main():
    wanted = list(messages())
    for language in [*TRANSLATED, *sys.argv[1:]]:
        catalogue = refreshed(language, wanted)
        write(catalogue)
        left = [each for each in catalogue if each.id and (each.fuzzy or not all(forms(each.string)))]
        print(f"{language}: {len(catalogue)} messages, {len(left)} to translate")


def forms(words):
    return list(words) if isinstance(words, tuple | list) else [words]  # a new message has None


if __name__ == "__main__":
    main()
