"""The `calculate` tool."""

from typing import Any

from bot.figures.arithmetic import GRAMMAR, BadExpression, evaluate, shown
from bot.tools.tool import Scope, Tool, ToolError, strings


def calculate(expression: str) -> str:
    try:
        return shown(evaluate(expression))
    except BadExpression as reason:
        raise ToolError(str(reason)) from None


async def _run(scope: Scope, arguments: dict[str, Any]) -> str:
    return calculate(arguments["expression"])


CALCULATE = Tool(
    name="calculate",
    description=f"Exact arithmetic. Use it for a sum that you could get wrong. It takes {GRAMMAR}. log(x) is natural.",
    schema=strings(expression="One expression, without variables or units, such as: 412000 / (61500 - 10000)"),
    run=_run,
)
