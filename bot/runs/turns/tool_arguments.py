"""Checks a tool call's arguments against the tool's schema, and decodes those that a model sent as JSON in a string."""

import copy
import json
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from bot.tools.tool import Tool, ToolError

if TYPE_CHECKING:
    from jsonschema import ValidationError

DEEPEST = 4  # strings inside strings


def checked(tool: Tool, arguments: Any) -> dict[str, Any]:
    """The arguments as the tool takes them. Raises ToolError, which tells the seat what is wrong."""
    import jsonschema
    import referencing.exceptions

    call = {"arguments": copy.deepcopy(arguments)}  # wrapped, so that the whole can be decoded like any part
    kind = jsonschema.validators.validator_for(tool.schema)
    validator = kind(tool.schema, registry=referencing.Registry())  # empty, so no $ref is fetched
    try:
        errors = list(validator.iter_errors(call["arguments"]))
        for _depth in range(DEEPEST):
            if not [error for error in _with_causes(errors) if _decode(call, error)]:
                break
            errors = list(validator.iter_errors(call["arguments"]))
    except (jsonschema.exceptions.UnknownType, referencing.exceptions.Unresolvable, re.error):
        errors = []  # the schema is beyond us, so its server must judge
    if errors:
        raise ToolError(f"Wrong arguments: {jsonschema.exceptions.best_match(errors).message}")
    if not isinstance(call["arguments"], dict):
        raise ToolError("Wrong arguments: send a JSON object.")
    return call["arguments"]


def _with_causes(errors: Iterable["ValidationError"]) -> Iterator["ValidationError"]:
    for error in errors:
        yield error
        yield from _with_causes(error.context or ())


def _decode(call: dict[str, Any], error: "ValidationError") -> bool:
    """Decode as JSON, in place, a string that stands where the schema wants another type. False if there is none."""
    if error.validator != "type" or not isinstance(error.instance, str):
        return False
    *way, last = ("arguments", *error.absolute_path)
    holder: Any = call
    for step in way:
        holder = holder[step]
    try:
        holder[last] = json.loads(error.instance, parse_constant=int)  # which refuses NaN and Infinity
    except (ValueError, RecursionError):
        return False
    return True
