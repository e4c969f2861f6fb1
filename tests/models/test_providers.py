"""Where real services differ from one another, by their docs and by public reports."""

import json
from decimal import Decimal

import pytest
from pydantic import BaseModel, Field

from bot.config.file import Config
from bot.core import language
from bot.models import failures
from bot.models.calls import Call, Model, Provider
from bot.models.catalog import Catalog
from bot.models.prices import FREE
from bot.terminal.checklist import Checklist
from bot.terminal.model_checks import ModelTrial
from tests.commands.decisions.script import BAD_EXPORT, CHURN_SQL
from tests.commands.decisions.script import script as decision_script
from tests.fakes.models import PRICE, Say
from tests.formats.debate.script import debater

SUM = ("calculate", {"expression": "6 * 7"})
KEYS = dict.fromkeys(("OPENAI_API_KEY", "OPENROUTER_API_KEY"), "a-key-for-tests")


class Score(BaseModel):
    points: int = Field(ge=0, le=10)


@pytest.fixture
async def catalog(bot):
    bot.env |= KEYS
    models = Catalog(bot.settings(), Config.model_validate(bot.config))
    yield models
    await models.close()


def refusal(message, status=400, **more):
    return Say(status=status, error={"message": message, **more})


def function(number, expression, **more):
    arguments = json.dumps({"expression": expression})
    return {"id": f"c{number}", "type": "function", "function": {"name": "calculate", "arguments": arguments}, **more}


@pytest.mark.parametrize(
    ("status", "body", "kind", "words"),
    [
        (400, "Your credit balance is too low", failures.Unavailable, "out of credit"),
        (400, "You have reached your specified API usage limits", failures.Unavailable, "spending limit"),
        (429, {"details": {"error_code": "enforced_spend_limit_reached"}}, failures.Unavailable, "spending limit"),
        (429, {"type": "exceeded_current_quota_error"}, failures.Unavailable, "out of credit"),
        (429, {"code": "insufficient_quota"}, failures.Unavailable, "out of credit"),
        (403, {"metadata": {"limit_source": "key"}}, failures.Unavailable, "spending limit"),
        (402, {"metadata": {"reason": "in_flight_budget_exhausted"}}, failures.Transient, "in a minute"),
        (429, "You exceeded your current quota of requests per minute", failures.Transient, "in a minute"),
        (403, "Not available in your region", failures.ModelError, "your region"),
        (400, "x/y is not a valid model ID", failures.ModelError, "has no model"),
        (400, "the request exceeds the available context size", failures.ModelError, "too long"),
    ],
)
def test_a_refusal_is_known_by_its_body(status, body, kind, words):
    error = failures.rejected(Model(Provider("p", ""), "m", FREE), status, body)
    assert type(error) is kind and words in str(error)


def test_the_newest_gpt_models_go_to_responses():
    names = [
        "gpt-4o",
        "gpt-35-turbo",
        "gpt-5.5",
        "gpt-oss-20b",
        "gpt-5.6",
        "gpt-5.10-mini",
        "gpt-6-luna",
        "gpt-6.2-sol",
    ]
    assert [name for name in names if Model(Provider("openai", ""), name, FREE).on_responses] == names[4:]


async def test_a_gateway_without_responses_still_serves_them(bot, catalog):
    bot.models.other["/responses"] = lambda request: request.respond({"error": "no such page"}, 404)
    reply = await catalog.trial(Call(catalog.get("codex"), "Rules.", "Task."))
    (call,) = bot.models.calls
    assert (call.api, reply.text) == ("openai", call.answer)


async def test_a_schema_reaches_each_server_in_a_form_that_it_takes(bot, catalog):
    for name in ("sonnet", "openrouter/anthropic/claude-haiku-5.5", "codex", "ollama/small"):
        await catalog.trial(Call(catalog.get(name), "Rules.", "Task.", shape=Score))
    assert [call.shape for call in bot.models.calls] == ["Score"] * 4 and "points" in bot.models.calls[-1].prompt

    bot.models.script = lambda call: refusal("This response_format type is unavailable now") if call.shape else None
    for _ in range(2):
        await catalog.trial(Call(catalog.get("openai/o"), "Rules.", "Task.", shape=Score))
    forms = [call.body["response_format"]["type"] for call in bot.models.calls[4:]]
    assert forms == ["json_schema", "json_object", "json_object"] and "points" in bot.models.calls[-1].prompt


async def test_odd_streams_are_read_whole(bot, catalog):
    call = Call(catalog.get("openai/o"), "Rules.", "Task.")
    parts = [{"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}, {"type": "text", "text": "Ship "}]
    bot.models.script = lambda call: Say("it.", deltas=[{"content": parts}], stop="with no reason given")
    assert (await catalog.trial(call)).text == "Ship it."

    for index in ({"index": 0}, {}):
        deltas = [{"tool_calls": [function(number, f"{number} + 1", **index)]} for number in (1, 2)]
        bot.models.script = lambda call, deltas=deltas: Say("", deltas=deltas)
        asked = (await catalog.trial(call)).tool_calls
        assert [each.arguments["expression"] for each in asked] == ["1 + 1", "2 + 1"]


async def test_signed_thinking_goes_back_as_it_must(bot):
    bot.env |= KEYS
    signed = {"google": {"thought_signature": "c2ln"}}
    thought = {"type": "reasoning.text", "format": "anthropic-claude-v1", "index": 0}
    pieces = [thought | {"text": "I should "}, thought | {"text": "add."}, thought | {"signature": "c2ln"}]

    async def replayed(model, first):
        bot.models.script = lambda call: None if call.after_tools else first
        return (await bot.say(f"/finance Well? --all {model}"))[1].messages[2]

    message = await replayed(
        "openai/o", Say(deltas=[{"tool_calls": [function(1, "1", index=0, extra_content=signed)]}])
    )
    assert message["tool_calls"][0]["extra_content"] == signed
    message = await replayed("openai/o", Say(deltas=[{"reasoning_content": "Hm."}], tools=[SUM]))
    assert message["reasoning_content"] == "Hm."
    claude = Say(deltas=[{"reasoning_details": [piece]} for piece in pieces], tools=[SUM])
    (block,) = (await replayed("openrouter/anthropic/claude-haiku-5.5", claude))["reasoning_details"]
    assert (block["text"], block["signature"]) == ("I should add.", "c2ln")


async def test_search_on_openai_and_openrouter_is_bounded_priced_and_cited(bot):
    bot.env |= KEYS
    bot.config["prices"]["openai/gpt-6.2-sol"] = PRICE
    bot.models.script = lambda call: Say(pages=["https://a.example/", "https://b.example/"])
    (call,) = await bot.say("/eng What is new? --all codex")
    assert call.body["max_tool_calls"] and not call.body["store"] and "Sources: A page" in bot.last().text

    page = {"url": "https://c.example/", "title": "C page", "start_index": 0, "end_index": 0}
    usage = {"cost": 0.001, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.03}}
    usage["server_tool_use_details"] = {"web_search_requests": 2}
    found = Say(deltas=[{"annotations": [{"type": "url_citation", "url_citation": page}]}], usage=usage)
    bot.models.script = lambda call: found
    (routed,) = await bot.say("/eng What is new? --all openrouter/anthropic/claude-haiku-5.5")
    assert routed.body["tools"][-1]["parameters"]["max_uses"] == 3 and "Sources: C page" in bot.last().text

    first, second = await bot.rows("invocations")
    assert (first.cost_usd, first.metadata["searches"]) == (call.cost + Decimal("0.01"), 1)
    assert (second.cost_usd, second.metadata["searches"]) == (Decimal("0.031"), 2)
    assert "b.example" in first.tool_calls[0]["result"] and "c.example" in second.tool_calls[0]["result"]


async def test_a_search_that_paused_before_it_ran_is_sent_back_as_it_is(bot):
    pending = {"type": "server_tool_use", "id": "s", "name": "web_search", "input": {"query": "prices"}}
    bot.models.script = lambda call: None if call.after_tools else Say("", stop="pause_turn", blocks=[pending])
    _, second = await bot.say("/eng What is new?")
    assert second.messages[-1]["content"][-1] == pending and second.answer in bot.last().text


async def test_openai_caches_only_what_seats_share(bot):
    bot.env |= KEYS
    memo = ("memo.txt", b"Signups rose.\n" * 900)
    calls = await bot.say("/council @eng Well? --all codex", file=memo) + await bot.say("/eng So? --all codex")
    assert {call.body["prompt_cache_options"]["mode"] for call in calls} == {"explicit"}
    assert ["prompt_cache_breakpoint" in str(call.messages) for call in calls] == [True, True, False]


async def test_a_seat_answers_without_what_its_server_lacks_and_says_so(bot):
    bot.models.script = lambda call: refusal("small does not support tools") if call.tools else None
    assert len(await bot.say("/finance Well? --all ollama/small")) == 2 and "takes no tools" in bot.last().text
    (call,) = await bot.say("/finance And now? --all ollama/small")
    assert call.body["max_tokens"] <= 1500

    bot.models.script = lambda call: refusal("Web search is not enabled") if "web_search" in call.tools else None
    _, call = await bot.say("/finance Well?")
    assert "calculate" in call.tools and "could not search" in bot.last().text


async def test_a_prompt_that_ollama_cut_is_no_answer(bot):
    bot.models.script = lambda call: Say(usage={"prompt_tokens": 2050})
    (call,) = await bot.say("/finance Well? --all ollama/small", file=("memo.txt", b"Signups rose a lot.\n" * 900))
    assert "OLLAMA_CONTEXT_LENGTH" in bot.last().text and call.answer not in bot.screen()


async def test_thinking_that_takes_all_the_room_is_asked_again_with_less_effort(bot):
    bot.models.script = lambda call: (
        Say("The first wor", stop="max_tokens", thinking=5990) if call.number == 1 else None
    )
    first, second = await bot.say("/finance Well?")
    assert second.body["output_config"] == {"effort": "low"} and second.body["max_tokens"] > first.body["max_tokens"]
    (turn,) = await bot.rows("invocations")
    assert (turn.assistant_response, turn.cost_usd) == (second.answer, first.cost + second.cost)


async def test_low_effort_is_sent_to_every_provider_until_it_refuses(bot):
    bot.env |= KEYS | {f"{name}_API_KEY": "a-key" for name in ("MOONSHOT", "XAI", "MINIMAX")}
    models = Catalog(bot.settings(), Config())
    for name in ("kimi", "grok", "minimax", "ollama/small", "codex", "openrouter/x-ai/grok-4.7"):
        await models.trial(Call(models.get(name), "Rules.", "Task.", low_effort=True))
        body = bot.models.calls[-1].body
        assert (body.get("reasoning_effort") or body["reasoning"]["effort"]) == "low", name
        await models.trial(Call(models.get(name), "Rules.", "Task."))
        assert "effort" not in json.dumps(bot.models.calls[-1].body), name

    refused = refusal('"plain" does not support thinking')
    bot.models.script = lambda call: refused if "reasoning_effort" in call.body else None
    assert (await models.trial(Call(models.get("ollama/plain"), "Rules.", "Task.", low_effort=True))).text
    await models.close()


async def test_an_empty_ending_after_a_tool_call_is_asked_once_more(bot):
    bot.models.script = lambda call: {1: Say("", tools=[SUM]), 2: ""}.get(call.number)
    _, second, third = await bot.say("/finance Well?")
    assert len(third.messages) == len(second.messages) and "Give your answer now" in third.prompt
    assert third.answer in bot.last().text

    bot.models.script = lambda call: "" if call.after_tools else Say("", tools=[SUM])
    assert len(await bot.say("/finance Well?")) == 3 and "empty answer" in bot.last().text


async def test_what_goes_on_from_ones_own_server_stays_there_unless_a_flag_says_otherwise(bot):
    decision_script(bot, tripwire_sql=CHURN_SQL)
    await bot.say(file=("mrr.csv", BAD_EXPORT))
    await bot.say("/finance Is this fair? --all ollama/small", file=("pay.md", b"KESTREL earns the most."))
    answer = bot.last()
    calls = await bot.press("Ask the council")
    assert len(calls) == 6 and "KESTREL" in calls[0].prompt and bot.find("This stays on ollama/small")
    calls += await bot.say("/eng And you?", reply_to=answer) + await bot.press("Record decision")
    await bot.until(lambda: "Tripwire tripped" in bot.screen())
    calls += await bot.press("Ask the specialists") + await bot.press("Ask the council again")
    assert len(calls) == 19 and {call.model for call in calls} == {"small"}
    (call,) = await bot.say("/eng And you? --all anthropic/b", reply_to=answer)
    assert call.model == "b"


async def test_the_fallback_answers_for_a_model_that_is_down_or_unpaid_and_says_so(bot):
    bot.env |= KEYS | {"COUNCIL_FALLBACK_MODEL": "openai/o"}
    for fault, tries in ((Say(status=529), 3), (refusal("Your credit balance is too low"), 1)):
        bot.models.script = lambda call, fault=fault: fault if call.model == "a" else None
        calls = await bot.say("/finance Well?")
        turn = (await bot.rows("invocations"))[-1]
        assert [call.model for call in calls] == ["a"] * tries + ["o"] and "fallback model, openai/o" in bot.last().text
        assert (turn.status, turn.model, turn.metadata["fallbackFrom"]) == ("success", "openai/o", "anthropic/a")
        assert turn.metadata["fallbackCause"] in bot.last().text and turn.error_message is None

    before = bot.screen().count("fallback model")
    await bot.say("/roundtable Which? --quick --all anthropic/a")
    assert 0 < bot.screen().count("fallback model") - before <= 2 and (await bot.statuses())[-1] == "completed"

    bot.models.script = lambda call: Say(status=402) if call.model == "a" else debater(call)
    await bot.say("/debate We should charge per seat --quick")
    assert (await bot.statuses())[-1] == "completed"

    bot.models.script = lambda call: Say(status=401)
    assert len(await bot.say("/finance Well?")) == 1
    bot.models.script = lambda call: Say(status=402)
    assert len(await bot.say("/finance Well?")) == 2 and "fallback failed too" in bot.last().text
    assert not await bot.rows("holds")


def test_a_failure_is_english_for_the_audit_and_translated_for_the_chat(monkeypatch, tmp_path):
    english = "The answer from {model} broke off. Try again in a minute."
    (tmp_path / "eo.po").write_text(f'msgid "{english}"\nmsgstr "{{model}} eksilentis."\n')
    monkeypatch.setattr(language, "CATALOGUES", tmp_path)
    with language.speaking("eo"):
        error = failures.broken(Model(Provider("p", ""), "m", FREE))
        assert (str(error), error.words()) == (english.format(model="p/m"), "p/m eksilentis.")


async def test_a_model_that_openrouter_does_not_list_gives_way_to_its_newest_kin(bot, catalog):
    names = ["anthropic/claude-sonnet-4.5", "anthropic/claude-sonnet-4.6", "anthropic/claude-opus-4.6"]
    listing = {"data": [{"id": name, "created": age} for age, name in enumerate(names)]}
    bot.models.other["/models"] = lambda request: request.respond(listing)
    for wanted, got in (("anthropic/claude-sonnet-5.6", names[1]), (names[0], names[0])):
        assert (await catalog.nearest_listed(catalog.get(f"openrouter/{wanted}"))).id == got


async def test_the_doctor_says_what_each_failure_means(bot, catalog, capsys):
    async def examine(name, script):
        bot.models.script, checklist = script, Checklist(bot.settings())
        await ModelTrial(checklist, catalog, catalog.get(name)).run()
        return checklist.failures, capsys.readouterr().out

    failed, said = await examine(
        "sonnet", lambda call: Say(tools=[SUM]) if call.tools and not call.after_tools else None
    )
    assert not failed and said.count("ok ") == 3 and "69104" in bot.models.calls[2].prompt
    failed, said = await examine("ollama/a", lambda call: refusal("a does not support tools") if call.tools else "Hi")
    assert failed == 2 and "cannot do sums" in said and "/debate" in said
    failed, said = await examine("haiku", lambda call: Say(status=402))
    assert failed == 1 and "Top it up" in said and "No seat" in said
