"""Settings, config.json and persona files, as people really write them."""

import json
import re
from decimal import Decimal
from pathlib import Path

import pytest

from bot.app import open_services
from bot.config.file import Config, Defaults, PriceEntry, ProviderEntry
from bot.core.errors import SettingsError

EXAMPLE = Path(__file__).parents[2] / "config.example.json"


async def test_the_environment_outranks_the_env_file_however_that_was_saved(bot, tmp_path_factory, monkeypatch):
    text = "# mine\r\nexport OPENCLAW_COUNCIL_USD_BUDGET = “$1.25”\r\nCOUNCIL_MODEL=opus\r\nCOUNCIL_PORT=\r\n"
    (bot.home / ".env").write_bytes(text.encode("utf-16"))
    monkeypatch.chdir(elsewhere := tmp_path_factory.mktemp("repository"))
    (elsewhere / ".env").write_text("COUNCIL_CALL_CAP_USD=99")
    settings = bot.settings()
    assert (settings.council_headroom_usd, settings.council_model) == (Decimal("1.25"), "anthropic/a")
    assert (settings.council_call_cap_usd, settings.council_port) == (Decimal("0.5"), None)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("COUNCIL_DAILY_BUDGET_USD", "lots"),
        ("COUNCIL_DAILY_BUDGET_USD", "nan"),
        ("COUNCIL_HEADROOM_USD", "-1"),
        ("COUNCIL_TIMEZONE", "Mars/Olympus"),
        ("COUNCIL_ALLOWED_USERS", "@ada"),
        ("COUNCIL_LOG_LEVEL", "loud"),
        ("COUNCIL_MODEL", "sonet"),
        ("COUNCIL_MODEL", "grok"),
        ("DATABASE_URL", "mysql://ada:hunter2hunter2@127.0.0.1/x"),
        ("DATABASE_URL", "postgres://ada:hunter2hunter2@127.0.0.1:1/x"),
        ("ANTHROPIC_BASE_URL", "localhost"),
        ("ANTHROPIC_API_KEY", "sk-…"),
    ],
)
async def test_a_bad_setting_is_named(bot, name, value):
    bot.env[name] = value
    with pytest.raises(SettingsError, match=name) as raised:
        async with open_services(bot.settings(), Config()) as services:
            services.models.default()
    assert "hunter2" not in str(raised.value)


def test_the_example_config_loads_and_shows_every_key():
    example = json.loads(EXAMPLE.read_text())
    assert Config.load(EXAMPLE).defaults.max_budget == "medium"
    assert list(example) == [field.alias or name for name, field in Config.model_fields.items()]
    for shown, model in (
        (example["defaults"], Defaults),
        (*example["prices"].values(), PriceEntry),
        (*example["providers"].values(), ProviderEntry),
    ):
        assert list(shown) == list(model.model_fields)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("yes", ["True", '"True"', '"yes"', '" YES "'])
def test_config_as_people_save_it(tmp_path, encoding, yes):
    (tmp_path / "c").write_bytes(EXAMPLE.read_text().replace("true", yes).replace("\n", "\r\n").encode(encoding))
    assert Config.load(tmp_path / "c") == Config.load(EXAMPLE)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"aliases": {"a": "b/c",\n}}', "remove the comma"),
        ("// mine\n{}", "line 1, column 1: JSON has no comments"),
        ("{“aliases”: {}}", "straight double quotes"),
        ('{\n"defaults": {\n"round2": true\n"language": "en"}}', "line 4, column 1: Expecting ','"),
        ('{"defaults": {"langauge": "en"}}', "Did you mean language?"),
        ('{"mcpservers": {}}', "Did you mean mcpServers?"),
        ('{"defaults": {"max_budget": "huge"}}', "defaults.max_budget: Input should be 'low', 'medium' or 'high'"),
        ('{"prices": {"a/b": {"input": -1, "output": 1}}}', "prices.a/b.input"),
        ('{"aliases": {}, "aliases": {}}', "stands twice"),
        ("[]", "config.example.json"),
    ],
)
def test_a_broken_config_gives_the_place_and_the_cause(tmp_path, text, words):
    (tmp_path / "c").write_text(text)
    with pytest.raises(SettingsError, match=re.escape(words)):
        Config.load(tmp_path / "c")


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("legal", "You are a lawyer.", "front matter is missing"),
        ("legal", "---\nname: Z\nrole: Law\n---\n", "brief is missing"),
        ("legal", "---\nname: Z\n---\nBrief", "role: Field required"),
        ("legal", "---\nname: Z\nrole: Law: tax\n---\nBrief", "line 3"),
        ("legal", "---\nname: Z\nrole: Law\ntool: calculate\n---\nBrief", "Did you mean tools"),
        ("legal", "---\nname: Z\nrole: Law\ntools: [calculator]\n---\nBrief", "Did you mean calculate"),
        ("legal", "---\nname: Z\nrole: Law\nmodel: opsu\n---\nBrief", "Did you mean opus"),
        ("my lawyer", "---\nname: Z\nrole: Law\n---\nBrief", "a-z"),
    ],
)
async def test_a_bad_persona_file_is_named(bot, name, text, words):
    (bot.home / "personas/council").mkdir(parents=True)
    (bot.home / f"personas/council/{name}.md").write_text(text)
    with pytest.raises(SettingsError, match=f"{name}.md.*{words}"):
        async with open_services(bot.settings(), Config()):
            pass


@pytest.mark.parametrize("name", ["cancel", "new"])
async def test_a_persona_named_like_a_command_is_reached_by_its_id(bot, name):
    (bot.home / "personas/council").mkdir(parents=True)
    (bot.home / f"personas/council/{name}.md").write_text("---\nname: Zoe\nrole: Law\n---\nYou read contracts.")
    assert await bot.say(f"/{name}") == [] and any(f"@{name}" in line for line in bot.announced)
    assert [call.seat for call in await bot.say(f"@{name} Can we sign?")] == ["Zoe"]
    assert [call.seat for call in await bot.say(f"/council @{name} Can we sign?")] == ["Zoe", "Serhii"]
