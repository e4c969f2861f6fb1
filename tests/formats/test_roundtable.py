import json
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.commands.deliberate.roundtable import ROLES, pick_for, round2_for
from bot.config.file import Config
from bot.formats.roundtable.sections import FIRST, level_in, read_sections
from bot.store import session_logs
from tests.fakes.models import Say
from tests.fakes.telegram import BEN, GROUP
from tests.harness import on_both

SEATS = "--scholar=anthropic/a --engineer=anthropic/b --muse=anthropic/c"
SEARCH = [
    {"type": "server_tool_use", "id": "s1", "name": "web_search", "input": {"query": "sqlite limits"}},
    {
        "type": "web_search_tool_result",
        "tool_use_id": "s1",
        "content": [{"type": "web_search_result", "url": "https://sqlite.org/whentouse.html", "title": "When to use"}],
    },
]


def in_sections(call):
    if call.seat == "Captain":
        return f"**Start on SQLite.** {call.answer}"
    if "Cross-examine" in call.prompt:
        position = "🔴 Postgres now: moving later costs a month." if call.seat == "Muse" else "🟢 SQLite."
        return (
            f"## 1. Critique of Others\n{call.answer}\n## 2. Contradictions\nNo.\n## 3. Updated Position\n{position}\n"
            "## 4. Updated Confidence\n80%\n## 5. What Changed\nLittle."
        )
    first, second, *_ = FIRST[call.seat.lower()]
    pages = "https://www.sqlite.org/whentouse.html/, https://made.up/study." if call.seat == "Scholar" else "Checked."
    text = f"## {first}\n{call.answer}\n**{second}:** {pages}\n## Confidence\n60%\n## Dissent\n—"
    searched = {"blocks": SEARCH, "usage": {"server_tool_use": {"web_search_requests": 1, "web_fetch_requests": 0}}}
    return Say(text, **(searched if call.seat == "Scholar" else {}))


async def test_two_rounds_then_the_captain_in_a_layout_that_code_fills(bot):
    async def together(call):
        await bot.until(lambda: len(bot.models.calls) >= min(7, (call.number + 2) // 3 * 3))
        return in_sections(call)

    bot.config["defaults"] = {"log_sessions": True}
    bot.models.script = together
    calls = await bot.say(f"/roundtable ../Postgres чи SQLite? {SEATS} --template=Architecture")
    first, second, captain = calls[:3], calls[3:6], calls[6]

    assert not any("View 0" in call.prompt for call in first)
    assert all(earlier.answer in call.prompt and "contaminated" in call.prompt for earlier in first for call in second)
    assert all(earlier.answer in captain.prompt for earlier in first + second)
    assert {call.seat for call in calls if "web_search" in call.tools} == {"Scholar"}
    assert [call.seat for call in first if "How does it scale" in call.prompt] == ["Engineer"]
    assert "× one answer" in bot.messages()[0].text and "Round 1: 3 of 3" in bot.messages()[1].text
    answer = bot.find("Council Answer")
    assert answer.text.split("\n\n")[2:6] == [
        "Sources\n• When to use\n• https://made.up/study (unverified)",
        "Confidence: Scholar 60% → 80%, Engineer 60% → 80%, Muse 60% → 80%\n"
        "Agreement: Scholar agrees, Engineer agrees, Muse disagrees",
        "Dissent: Muse:\n🔴 Postgres now: moving later costs a month.",
        "Round 2: performed",
    ]
    assert "Muse: anthropic/c" in answer.text and "unstructured" not in answer.text

    (scholar,) = await bot.rows("invocations", step="r1/scholar")
    assert scholar.cost_usd - next(call for call in first if call.seat == "Scholar").cost == Decimal("0.01")
    assert scholar.tool_calls[0]["arguments"] == {"query": "sqlite limits"}
    (log,) = (bot.home / "memory/roundtable").iterdir()
    assert log.name.endswith("-postgres-чи-sqlite.md") and all(call.answer in log.read_text() for call in calls)


async def test_every_kind_of_trouble(bot):
    bot.env |= {"COUNCIL_SEAT_TIMEOUT_SECONDS": "3", "OPENAI_API_KEY": "k"}
    bot.models.script = lambda call: Say(seconds=60) if call.seat == "Muse" else None
    assert len(await bot.say(f"/roundtable Slow? {SEATS} --scholar=openai/o --template=odd")) == 6
    answer = bot.find("Council Answer").text
    assert "Muse timed out" in answer and "cannot search" in answer and answer.count("[unstructured response]") == 2
    assert "no template “odd”" in bot.screen()

    bot.models.script = lambda call: Say(status=400) if "Cross-examine" in call.prompt else None
    await bot.say(f"/roundtable No second round? {SEATS}")
    assert "failed, so this answer rests on round 1" in bot.messages()[-2].text

    bot.models.script = lambda call: None if call.seat == "Scholar" else Say(status=400)
    assert len(await bot.say(f"/roundtable One voice? {SEATS} --quick")) == 3
    assert "Sorry" in bot.last().text and "--preset=cheap" in bot.last().text
    bot.models.script = lambda call: None
    assert sorted(call.seat for call in await bot.press("Resume")) == ["Captain", "Engineer", "Muse"]
    assert await bot.statuses() == ["completed"] * 3


async def test_a_paused_search_goes_on_and_a_failed_one_is_audited(bot):
    failed = SEARCH[1] | {"content": {"type": "web_search_tool_result_error", "error_code": "unavailable"}}
    cited = {"type": "web_search_result_location", "url": "https://a.example/x", "title": "A", "cited_text": "…"}
    before = [SEARCH[0], failed, {"type": "text", "text": "First half. ", "citations": [cited]}]
    bot.models.script = lambda call: "Second half." if call.after_tools else Say("", stop="pause_turn", blocks=before)
    _, second = await bot.say("/eng What is new?")

    assert [block["type"] for block in second.body["messages"][1]["content"]][1:] == [b["type"] for b in before]
    assert bot.last().text.endswith("First half.\n\nSecond half.\n\nSources: A")
    (turn,) = await bot.rows("invocations")
    assert (turn.iterations, turn.tool_calls[0]["result"], turn.tool_calls[0]["failed"]) == (2, "unavailable", True)


async def test_round_two_on_request_waits_through_a_restart(bot):
    bot.config["defaults"] = {"round2": "ask"}
    assert len(await bot.say(f"/roundtable Which? {SEATS}")) == 3
    await bot.restart()
    assert len(await bot.press("Yes")) == 4
    await bot.say(f"/roundtable Which now? {SEATS}")
    assert len(await bot.press("No")) == 1 and "skipped (your choice)" in bot.screen()


CHAT = {"defaults": {"muse_model": "chat"}, "presets": {}}
CHAT_PRESET = {"defaults": {"muse_model": None}, "presets": {"default_preset": "diverse"}}
FILE = {"defaults": {"engineer_model": "file", "muse_model": "file"}, "presets": {"default_preset": "cheap"}}


@pytest.mark.parametrize(
    ("flags", "chat", "file", "models"),
    [
        ({}, {}, {}, "codex codex sonnet"),
        ({}, {}, FILE, "haiku file! file!"),
        ({}, CHAT, FILE, "haiku file! chat!"),
        ({}, CHAT_PRESET, FILE, "codex sonnet opus"),
        ({"muse": "role"}, CHAT, FILE, "haiku file! role!"),
        ({"muse": "role", "all": "all"}, CHAT, FILE, "all! all! all!"),
        ({"all": "all", "preset": "premium"}, CHAT, FILE, "opus opus opus"),
        ({"preset": "premium", "budget": "low"}, CHAT, FILE, "haiku haiku haiku"),
        ({"budget": "medium", "muse": "role"}, CHAT, FILE, "codex codex sonnet"),
        ({"budget": "high"}, {}, {}, "opus opus opus"),
    ],
)
def test_precedence(flags, chat, file, models):
    """A ! marks a model that a person named, which nothing may stand in for."""
    picks = [pick_for(role, flags, chat, Config.model_validate(file)) for role in ROLES]
    assert " ".join(pick.model + "!" * pick.named for pick in picks) == models


@pytest.mark.parametrize(
    ("flags", "setting", "round2"),
    [
        ({}, True, "always"),
        ({}, False, "off"),
        ({}, "ask", "ask"),
        ({"budget": "low"}, True, "quick"),
        ({"budget": "medium"}, False, "always"),
        ({"budget": "high", "quick": "yes"}, True, "quick"),
    ],
)
def test_whether_there_is_a_second_round(flags, setting, round2):
    assert round2_for(flags, setting) == round2


async def test_one_anthropic_key_runs_every_preset_and_max_budget_caps_any_choice(bot):
    async def models(flags):
        calls = await bot.say(f"/roundtable Which? --quick {flags}")
        return [call.model for call in sorted(calls, key=lambda call: [*ROLES, "captain"].index(call.seat.lower()))]

    bot.env["COUNCIL_MODEL"] = "haiku"
    assert await models("--preset=diverse") == [
        "claude-haiku-5-5",
        "claude-sonnet-5-6",
        "claude-opus-5-6",
        "claude-haiku-5-5",
    ]
    assert "no key for codex" in bot.screen()
    for flags, remedy in {
        "--muse=grok": "XAI_API_KEY",
        "--preset=lavish": "cheap, balanced, premium",
        "--all=sonet": "Did you mean sonnet",
        "--all=anthropic/unpriced": "prices",
        "--all=local/some/model": "COUNCIL_MODEL",
        "--fast": "/review",
    }.items():
        assert await models(flags) == [] and remedy in bot.last().text

    bot.config["defaults"] = {"max_budget": "medium"}
    await bot.restart()
    assert await models("--all=opus") == ["claude-sonnet-5-6"] * 3 + ["claude-haiku-5-5"]
    assert "max_budget is medium" in bot.screen()


async def test_one_openrouter_key_runs_everything(bot):
    bot.env |= {"ANTHROPIC_API_KEY": "", "OPENROUTER_API_KEY": "sk-or-k", "COUNCIL_MODEL": "sonnet"}
    bot.models.script = lambda call: Say(usage={"cost": 0.001234})
    calls = await bot.say("/roundtable Which? --quick") + await bot.say("/council Which?")
    assert {(call.api, call.model) for call in calls} == {
        ("openai", "openai/gpt-6.2-sol"),
        ("openai", "anthropic/claude-sonnet-5.6"),
    }
    assert {str(turn.cost_usd) for turn in await bot.rows("invocations")} == {"0.001234"}


@on_both
async def test_the_wizard_from_first_question_to_a_run(bot):
    await bot.say("/council config")
    assert bot.last().text == "No config found, run /roundtable setup to configure."
    await bot.say("/roundtable Setup")
    wizard, stale = bot.last(), bot.button(r"^A\)")
    for label in (r"^C\)", "Back", r"^B\)", "haiku", "Another"):
        await bot.press(label)
    await bot.say("nonsense")
    assert "Unknown model" in bot.last().text
    await bot.say("anthropic/b")
    await bot.restart()
    for label in ("opus", r"^B\) Quick", "Other"):
        await bot.press(label)
    await bot.say("Українська")
    await bot.press("No logs")
    await bot.press_again(stale)
    assert "out of date" in bot.toast and "Engineer: anthropic/b" in wizard.text
    assert [set(chat.settings) for chat in await bot.rows("chats")] == [{"name"}]  # nothing is saved yet

    await bot.press("Save")
    await bot.say("/roundtable config")
    assert json.loads(bot.last().text)["defaults"] == {
        "scholar_model": "haiku",
        "engineer_model": "anthropic/b",
        "muse_model": "opus",
        "round2": False,
        "language": "Українська",
        "log_sessions": False,
        "max_budget": None,
        "parallel": False,
        "brief": False,
        "ask_first": False,
    }
    calls = await bot.say("/roundtable help us choose a CRM")
    assert {call.model for call in calls} == {"claude-haiku-5-5", "b", "claude-opus-5-6", "a"} and len(calls) == 4
    assert all("Українська" in call.prompt for call in calls) and not wizard.buttons


async def test_in_a_group_the_wizard_is_its_starters_and_cancel_stores_nothing(bot):
    await bot.say("/roundtable setup", chat=GROUP)
    await bot.press(r"^C\)", chat=GROUP, user=BEN)
    assert "someone else's" in bot.toast and "1 of 4" in bot.last(GROUP).text
    await bot.press("Cancel", chat=GROUP)
    assert "Nothing was changed" in bot.last(GROUP).text and not await bot.rows("chats")
    await bot.say("/roundtable help", chat=GROUP)
    assert "/roundtable setup" in bot.last(GROUP).text and "--quick" in bot.last(GROUP).text


def test_translated_headings_are_read_by_their_order():
    text = "## Висновки\na\n## Джерела\nb\n## Впевненість\n70%\n## Незгода\nd"
    assert read_sections(text, FIRST["scholar"]) == {
        "Findings": "a",
        "Sources": "b",
        "Confidence": "70%",
        "Dissent": "d",
    }


@pytest.mark.parametrize(
    ("written", "level"),
    [
        ("I would put it at **70%**, since the data is thin.", "70%"),
        ("87.5 %", "87.5 %"),
        ("**Medium-high** — two sources agree, and neither is recent.", "Medium-high"),
        ("Висока. Джерела збігаються між собою.", "Висока"),
        ("0.8", "0.8"),
        ("I am confident that a free plan brings more users.", "no figure"),
    ],
)
def test_confidence_is_a_figure_or_a_level_and_never_half_a_sentence(written, level):
    assert level_in(written) == level


@given(st.text(max_size=300))
def test_any_topic_makes_a_short_harmless_file_name(topic):
    slug = session_logs.slug(topic)
    assert 0 < len(slug.encode()) <= 200 and not set(slug) & set('/\\.:*?"<>|\0 \n')


def test_two_logs_in_one_minute_are_both_kept(tmp_path):
    paths = [session_logs.write(tmp_path, datetime(2026, 1, 2, 3, 4, tzinfo=UTC), "Hire?", text) for text in "aba"]
    assert [path.name for path in paths] == ["2026-01-02-03-04-hire.md", "2026-01-02-03-04-hire-2.md", paths[0].name]
