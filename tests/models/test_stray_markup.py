"""Thinking and tool calls that an open model writes as text are never shown as its answer."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.models.stray_markup import preview, read_calls, split_calls, split_thinking
from tests.fakes.models import Say

TOOLS = ["calculate"]
JSON = '{"name": "calculate", "arguments": {"expression": "6 * 7"}}'
READABLE = {
    "hermes": f"<tool_call>\n{JSON}\n</tool_call>",
    "unclosed": f"<tool_call>{JSON}",
    "bare": JSON,
    "fenced": f"```json\n{JSON}\n```",
    "llama": '<|python_tag|>{"type": "function", "name": "calculate", "parameters": {"expression": "6 * 7"}}',
    "mistral": f"[TOOL_CALLS][{JSON}]",
    "qwen": "<tool_call>\n<function=calculate>\n<parameter=expression>\n6 * 7\n</parameter>\n</function>\n</tool_call>",
    "minimax": '<minimax:tool_call><invoke name="calculate"><parameter name="expression">6 * 7</parameter></invoke>',
}
UNREADABLE = "<|tool_calls_section_begin|><|tool_call_begin|>functions.calculate:0"


@pytest.mark.parametrize(
    "thinking", ["Hm.\n</think>\n\n", "Hm.</think>", "Hm. </think>\n", "<thinking>Hm.</thinking> ", "[THINK]Hm[/THINK]"]
)
def test_thinking_ends_at_its_closing_tag(thinking):
    assert split_thinking(f"{thinking}Ship it.")[1] == "Ship it."


@pytest.mark.parametrize(
    "answer",
    [
        "Strip `</think>` and `<tool_call>` first.",
        "Cut at the </think> tag, and parse each <tool_call> block.",
        'Split on "</think>".',
        "It writes:\n```\n</think>\n<tool_call>\n```\nSo strip it.",
        "It writes <think>hm</think> before each answer.",
        'Send {"name": "create_user", "arguments": {}} to your API.',
    ],
)
def test_an_answer_about_such_markup_is_left_whole(answer):
    assert split_thinking(answer) == ("", answer) and split_calls(answer, TOOLS) == (answer, "")


@pytest.mark.parametrize("written", READABLE.values(), ids=READABLE)
def test_a_written_call_is_read(written):
    words, calls = split_calls(f"Let me check.\n{written}", TOOLS)
    assert (words, list(read_calls(calls))) == ("Let me check.", [("calculate", {"expression": "6 * 7"})])


@given(st.sampled_from([READABLE["hermes"], READABLE["qwen"], UNREADABLE]), st.integers(0, 120))
def test_no_preview_shows_any_of_it(written, length):
    shown = preview(f"Hm.</think>Let me check. {written}"[:length], TOOLS, begins_thinking=True)
    assert "Let me check. ".startswith(shown)


async def test_a_written_call_is_run_and_sent_back_as_a_real_one(bot):
    first = f"Hm, OSPREY.\n</think>\n{READABLE['qwen']}\n\nIt is 1,000,000."  # SmolLM3 invents the result like this
    bot.models.script = lambda call: Say("Hm, KESTREL.</think>It is 42." if call.after_tools else first, seconds=0.2)
    _, second = await bot.say("/finance Well? --all ollama/small")
    asked, result = second.messages[-2:]
    assert asked["tool_calls"][0]["id"] == result["tool_call_id"] and "42" in result["content"]
    assert (await bot.rows("invocations"))[0].assistant_response == "It is 42."
    assert not any("KESTREL" in text or "tool_call" in text for _, text in bot.last().history)


async def test_a_call_that_cannot_be_read_is_asked_again_in_words_and_then_fails(bot):
    bot.models.script = lambda call: UNREADABLE if call.number != 2 else None
    _, second = await bot.say("/finance Well? --all ollama/small")
    assert second.body["tool_choice"] == "none" and second.answer in bot.last().text
    assert len(await bot.say("/finance Well? --all ollama/small")) == 2
    assert "wrote a tool call in place of an answer" in bot.last().text and "<|" not in bot.screen()
