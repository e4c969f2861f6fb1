"""Whole prompts, as the model reads them. After a change that is meant, run this with --snapshot-update -n 0."""

import re
from datetime import UTC, datetime

import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from tests.formats.debate.script import debater
from tests.formats.decide.script import USAGE, all_for, board
from tests.formats.review.script import answering

PRICES = ("prices.txt", b"Clinics pay $80 a month, whatever their size.")


class Text(SingleFileSnapshotExtension):
    _write_mode = WriteMode.TEXT
    file_extension = "txt"


def words_of(call):
    blocks = [*call.body["system"], *call.body["messages"][0]["content"]]
    return "\n\n".join(block["text"] for block in blocks)


@pytest.mark.parametrize(
    ("command", "script"),
    [
        pytest.param("/finance Can we hire?", None, id="single"),
        pytest.param("/council @finance Do we raise prices?", None, id="council"),
        pytest.param("/decide I love flat pricing. Flat, per seat or by usage?", board(all_for(USAGE)), id="decide"),
        pytest.param("/roundtable How do clinics buy? --preset=single", None, id="roundtable"),
        pytest.param("/debate We should split billing off", debater, id="debate"),
        pytest.param("/review --no-confirm --fast --agents cso,qa", answering({}), id="review"),
        pytest.param("/board Can we hire?", None, id="board"),
    ],
)
async def test_prompts(bot, snapshot, command, script):
    bot.ahead = datetime(2027, 3, 1, 9, tzinfo=UTC) - datetime.now(UTC)
    await bot.say("/company We sell booking software to 140 dental clinics.")
    if command.startswith("/board"):
        await bot.say("/numbers cash 789k")
    bot.models.script = lambda call: (script and script(call)) or f"{call.seat} has answered."
    calls = await bot.say(command, file=PRICES)

    # Seats that answer at once arrive in any order, and are told the same but for their briefs.
    rounds = {row.step.partition("/")[0]: row.metadata["seat"] for row in await bot.rows("invocations")}
    prompts = []
    for index, seat in enumerate(rounds.values()):
        earlier = list(rounds.values())[:index].count(seat)
        prompts.append(words_of([call for call in calls if call.seat == seat][earlier]))
    told = "".join(f"========== {step}\n{prompt}\n\n" for step, prompt in zip(rounds, prompts, strict=True))
    told = re.sub(r"View \d+ of .*", "A view.", told)  # its number, and so its fence's hash, go by arrival
    assert re.sub(r"-[0-9a-f]{12}>", "-HASH>", told) == snapshot(extension_class=Text)
