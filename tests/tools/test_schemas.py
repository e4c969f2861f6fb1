"""What a model is told of an MCP tool, and of its result."""

import pytest
from mcp import types

from bot.tools.mcp import result_text
from bot.tools.schemas import for_models

TEXT, LIST = {"type": "string"}, {"type": "array"}


def form(action, **fields):
    return {"properties": {"action": {"const": action}, **fields}, "required": ["action", *fields]}


@pytest.mark.parametrize("keyword", ["oneOf", "anyOf"])
def test_the_fields_of_every_form_are_offered(keyword):
    schema = {keyword: [form("get", id=TEXT), {"$ref": "#/$defs/find"}], "$defs": {"find": form("find", email=TEXT)}}
    flat = for_models(schema)
    actions = {"anyOf": [{"const": "get"}, {"const": "find"}]}
    assert flat["properties"] == {"action": actions, "id": TEXT, "email": TEXT} and keyword not in flat
    assert flat["required"] == ["action"] and "action=get, id | action=find, email" in flat["description"]


def test_parts_that_all_apply_are_joined_even_if_they_refer_to_themselves():
    flat = for_models({"allOf": [{"$ref": "#"}, form("get"), {"properties": {"id": TEXT}, "required": ["id"]}]})
    assert list(flat["properties"]) == flat["required"] == ["action", "id"]


def test_every_array_says_what_it_holds_and_data_is_left_alone():
    fields = {
        "items": LIST | {"default": LIST},
        "rows": LIST | {"items": LIST},
        "maybe": {"anyOf": [{"type": ["array", "null"]}]},
        "pair": LIST | {"items": [TEXT, TEXT]},
    }
    assert for_models({"properties": fields})["properties"] == {
        "items": LIST | {"default": LIST, "items": {}},
        "rows": LIST | {"items": LIST | {"items": {}}},
        "maybe": {"anyOf": [{"type": ["array", "null"], "items": {}}]},
        "pair": LIST | {"items": TEXT},
    }


@pytest.mark.parametrize(
    ("texts", "data", "told"),
    [
        (["Found 1."], {"due": 4100}, 'Found 1.\n{"due": 4100}'),
        ([], {"due": 4100}, '{"due": 4100}'),
        (['{\n"due": 4100\n}'], {"due": 4100}, '{\n"due": 4100\n}'),
        (["Paid."], {"result": "Paid."}, "Paid."),
        (["1", "2"], {"result": [1, 2]}, "1\n2"),
    ],
)
def test_structured_data_reaches_the_seat_once(texts, data, told):
    content = [types.TextContent(text=text) for text in texts]
    assert result_text(types.CallToolResult(content=content, structured_content=data)) == told
