"""The manual's tables are current, its links lead somewhere, and its examples run."""

import json
import re

import pytest
import sqlalchemy as sa

from bot.config.file import Config
from tests.fakes.models import Say
from tests.harness import on_both
from tests.references import DOCS, refreshed

PAGES = [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))]


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_is_current_and_its_links_and_configs_work(page):
    assert page.read_text() == refreshed(page), "run: uv run python -m tests.references"
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists()
    for example in map(json.loads, examples(page, "json")):
        Config.model_validate(example)
    assert page.name == "README.md" or f"docs/{page.name}" in PAGES[0].read_text()


@on_both
async def test_the_sample_sql_finds_rows(bot):
    bot.models.script = lambda call: {1: Say(breaks="drop"), 3: Say(status=400)}.get(call.number)
    await bot.say("/council Do we hire?")
    await bot.press("Resume")
    queries = examples(DOCS / "audit.md", "sql")
    async with bot.db.read() as tx:
        assert queries and all([await tx.all(sa.text(query)) for query in queries])


async def test_the_sample_persona_and_questions_work(bot):
    (persona,) = examples(DOCS / "personas.md", "markdown")
    (bot.home / "personas/council").mkdir(parents=True)
    (bot.home / "personas/council/people.md").write_text(persona)
    pages = (DOCS / f"{name}.md" for name in ("council", "roundtable", "personas"))
    lines = [line for page in pages for block in examples(page, "chat") for line in block.splitlines()]
    for line in lines:
        assert await bot.say(line), bot.last().text
    assert await bot.statuses() == ["completed"] * len(lines) != []


async def test_the_sample_brief_and_note_work(bot):
    for line in examples(DOCS / "library.md", "chat")[0].splitlines():
        await bot.say(line)
    assert "Northside" in bot.last().text
    (call,) = await bot.say("/finance How long is our runway?")
    assert "$310,000" in call.prompt
