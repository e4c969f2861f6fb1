import json
from pathlib import Path

from tests.documents.opening import pages, parts
from tests.fakes.models import Say

UPDATE = """# January update

Starter is 49%{45/92} of customers. MRR rose by $5,010{41901-41400}. We expect 120{~} customers, and $77,700.

🟢 For, 70% confident."""
FACTS = "MRR went from $41,400 to $41,901, and 45 of 92 customers are on Starter."


def writing(*documents):
    calls = [("write_document", {"name": name, "markdown": markdown}) for name, markdown in documents]
    return lambda call: "It is attached." if call.after_tools else Say("", tools=calls)


async def test_a_document_is_clean_and_its_doubtful_figures_are_named_beside_it(bot):
    bot.models.script = writing(("update.txt", "Words."), ("update.pdf", "A first try."), ("update.pdf", UPDATE))
    calls = await bot.say(f"/finance Write the update. {FACTS}")
    _, sent = bot.messages()
    (page,) = pages(sent.file[1])
    assert " ".join(page.split()) == (
        "January update Starter is 49% of customers. MRR rose by $5,010. We expect 120 customers, and $77,700."
    )
    assert all(figure in sent.text for figure in ("$5,010", "501", "120", "$77,700")) and "49%" not in sent.text
    assert "must end in .pdf" in calls[1].prompt and "$5,010 is wrong" in calls[1].prompt


async def test_a_chart_that_another_seat_drew_in_the_run_can_be_placed(bot):
    draw = Say("", tools=[("run_python", {"code": "chart('Cash', ['Jan', 'Feb'], {'Cash': [3, 2]})"})])
    write = writing(("deck.pptx", "# Deck\n## Money\n![Cash](chart)\n\n![Burn](burn.png)"))
    bot.models.script = lambda call: draw if call.number == 1 else write(call)
    calls = await bot.say("/council @finance Make the deck.")
    chart, deck = (shown.file for shown in bot.messages() if shown.file)
    assert chart[0] == "Cash.png" and 'descr="Cash"' in parts(deck[1])["ppt/slides/slide2.xml"]
    assert "deck.pptx (2 slides)" in calls[-1].prompt and "placed: Burn. Its charts: Cash." in calls[-1].prompt


async def test_a_document_is_erased_with_a_note_that_its_seat_was_only_told(bot):
    await bot.say("/remember HERON pays late")
    bot.models.script = writing(("risks.docx", "# Risks\n\nHERON pays late."))
    await bot.say("/finance Write down who pays late.")
    assert await bot.rows("attachments")
    await bot.say("/forget HERON")
    await bot.press("🗑 1")
    (turn,) = await bot.rows("invocations")
    assert not await bot.rows("attachments") and "HERON" not in str(turn.tool_calls)
    assert not [row for row in await bot.rows("outbox") if row.post and row.post["file"]]


async def test_the_terminal_saves_every_seats_documents_and_names_them(bot):
    bot.models.script = writing(("plan.docx", "# The plan"))
    finished = await bot.terminal("ask", "finance", "Write the plan.", "--brief", "--json")
    saved = sorted(map(Path, json.loads(finished.out)["files"]))
    assert saved == [bot.home / "reports/run-1" / name for name in ("plan-2.docx", "plan.docx")]
    assert all("The plan" in parts(path.read_bytes())["word/document.xml"] for path in saved)
    assert f"Saved as {saved[0]}" in finished.err
