"""Rewrites an MCP tool's JSON Schema into one that every provider takes. Its server still judges the arguments."""

from collections.abc import Iterator
from typing import Any

Schema = dict[str, Any]

_COMBINED = ("allOf", "anyOf", "oneOf")
_NOT_AT_THE_TOP = (*_COMBINED, "not", "enum", "$ref", "$schema")
_ONE_SCHEMA = ("items", "additionalProperties", "contains", "not", "if", "then", "else")
_NAMED_SCHEMAS = ("properties", "patternProperties", "$defs", "definitions")


def for_models(schema: Schema) -> Schema:
    """Flatten a schema into one object with the fields of all its forms, in which every array says what it holds."""
    kept = {key: value for key, value in schema.items() if key not in _NOT_AT_THE_TOP}
    properties, required = _fields(schema, schema)
    flat = kept | {"type": "object", "properties": properties} | ({"required": required} if required else {})
    if forms := " | ".join(_forms(schema)):
        flat["description"] = f"{schema.get('description', '')} Give the fields of one form: {forms}".strip()
    return dict(_with_items(flat))


def _fields(schema: Any, root: Schema, followed: tuple[str, ...] = ()) -> tuple[Schema, list[str]]:
    """The properties of a schema and of all its branches, and those that every form requires."""
    if not isinstance(schema, dict):
        return {}, []
    properties, required = dict(schema.get("properties") or {}), list(schema.get("required") or [])
    if (reference := schema.get("$ref")) and reference not in followed:
        theirs, needed = _fields(_resolved(reference, root), root, (*followed, reference))
        properties, required = theirs | properties, required + needed
    for keyword in _COMBINED:
        branches = [_fields(branch, root, followed) for branch in schema.get(keyword) or ()]
        for name in dict.fromkeys(name for theirs, _needed in branches for name in theirs):
            properties.setdefault(name, _any_of([theirs[name] for theirs, _needed in branches if name in theirs]))
        counts = any if keyword == "allOf" else all
        named = [name for _theirs, needed in branches for name in needed]
        required += [name for name in named if counts(name in needed for _theirs, needed in branches)]
    return properties, list(dict.fromkeys(required))


def _forms(schema: Schema) -> Iterator[str]:
    for branch in [*(schema.get("oneOf") or ()), *(schema.get("anyOf") or ())]:
        properties, required = _fields(branch, schema)
        if names := required or list(properties):
            yield ", ".join(_with_constant(name, properties.get(name)) for name in names)


def _with_constant(name: str, field: Any) -> str:
    return f"{name}={field['const']}" if isinstance(field, dict) and "const" in field else name


def _any_of(schemas: list[Any]) -> Any:
    distinct = [schema for number, schema in enumerate(schemas) if schema not in schemas[:number]]
    return distinct[0] if len(distinct) == 1 else {"anyOf": distinct}


def _resolved(reference: str, root: Schema) -> Any:
    """What a reference inside the schema points at. None for any other: nothing is fetched."""
    document, *steps = reference.split("/")
    target: Any = root if document == "#" else None
    for step in steps:
        target = target.get(step) if isinstance(target, dict) else None
    return target


def _with_items(schema: Any) -> Any:
    """Give every array in a schema an `items`, since OpenAI refuses the whole request if one lacks it."""
    if isinstance(schema, list):
        return [_with_items(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    mended = dict(schema)
    if isinstance(mended.get("items"), list):  # a tuple, as older drafts write it
        mended["items"] = _any_of(mended["items"] or [{}])
    for keyword in mended.keys() & {*_ONE_SCHEMA, *_COMBINED, "prefixItems"}:
        mended[keyword] = _with_items(mended[keyword])
    for keyword in mended.keys() & _NAMED_SCHEMAS:
        mended[keyword] = {name: _with_items(each) for name, each in mended[keyword].items()}
    kinds = mended.get("type")
    if "array" in (kinds if isinstance(kinds, list) else [kinds]) and not isinstance(mended.get("items"), dict):
        mended["items"] = {}
    return mended
