"""A table in the chat stays a table."""

from io import BytesIO

from PIL import Image

from bot.store import outbox
from bot.telegram.render import render

NARROW = "| Plan | MRR | Churn |\n|---|---|---|\n| 青空 | $4,200 | 2.1% |\n| **Team** | $900 | – |"
WIDE = "| Metric | December | January | Against plan |\n|---|---|---|---|\n| MRR | $41,400 | $41,901 | −4.3% |"


def test_a_narrow_table_keeps_its_columns_with_figures_on_the_right():
    lines = ["Plan     MRR  Churn", "───────────────────", "青空  $4,200   2.1%", "Team    $900      –"]
    assert render(NARROW) == ["<pre>" + "\n".join(lines) + "</pre>"]


async def test_a_wide_table_follows_its_answer_as_one_picture_and_its_words_are_folded_away(bot):
    bot.models.script = lambda call: f"Behind plan.\n\n{WIDE}\n\n{NARROW}"
    await bot.say("/finance How are we doing?")
    answer, picture = bot.messages()
    assert "<blockquote expandable>" in answer.html and "January: $41,901" in answer.text
    assert Image.open(BytesIO(picture.file[1])).width == 1200 and picture.reply_to == answer.id

    await bot.services.db.transact(outbox.repaint_named, answer.chat, "1/finance")
    await bot.settle()
    assert len(bot.messages()) == 2
