"""Some models send a list, an object or a number as a string, at every try."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.runs.turns.tool_arguments import checked
from bot.tools.tool import Tool, ToolError
from tests.fakes.models import Say

STATES = {"type": "array", "items": {"type": "string"}}
FIELDS = {
    "states": STATES,
    "maybe": {"anyOf": [STATES, {"type": "null"}]},
    "filter": {"$ref": "#/$defs/filter"},
    "limit": {"type": "number"},
    "note": {"type": "string"},
    "either": {"anyOf": [STATES, {"type": "string"}]},
}
DEFINED = {"filter": {"type": "object", "properties": {"states": STATES}}}
TOOL = Tool("find", "", {"type": "object", "properties": FIELDS, "$defs": DEFINED}, run=None)


@given(st.lists(st.text()), st.integers())
def test_json_in_a_string_is_decoded_only_where_a_string_will_not_do(states, limit):
    text = json.dumps(states)
    sent = dict.fromkeys(("states", "maybe", "note", "either"), text)
    sent |= {"filter": json.dumps({"states": text}), "limit": str(limit)}
    meant = sent | {"states": states, "maybe": states, "filter": {"states": states}, "limit": limit}
    assert checked(TOOL, sent) == checked(TOOL, json.dumps(sent)) == meant and sent["states"] == text


@pytest.mark.parametrize("sent", [{"states": "open"}, {"states": "{}"}, {"limit": "NaN"}, "[]", "{"])
def test_anything_else_is_refused(sent):
    with pytest.raises(ToolError, match="Wrong arguments"):
        checked(TOOL, sent)


@pytest.mark.parametrize("argument", [{"$ref": "#/$defs/gone"}, {"pattern": r"\p{L}"}])
def test_a_schema_that_cannot_be_checked_is_left_to_its_server(argument):
    tool = Tool("odd", "", {"type": "object", "properties": {"a": argument}}, run=None)
    assert checked(tool, {"a": "b"}) == {"a": "b"}
    with pytest.raises(ToolError, match="Wrong arguments"):
        checked(tool, "not an object")


async def test_a_seat_whose_arguments_come_encoded_twice_gets_its_result(bot):
    twice = Say(tools=[("calculate", json.dumps({"expression": "6 * 7"}))])
    bot.models.script = lambda call: None if call.after_tools else twice
    await bot.say("/finance Well? --all ollama/small")
    (turn,) = await bot.rows("invocations")
    assert [(call["arguments"], call["result"]) for call in turn.tool_calls] == [({"expression": "6 * 7"}, "42")]
