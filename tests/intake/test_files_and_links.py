"""What the seats and the founder are given of a request's files and links."""

from tests.fakes.site import Site
from tests.files.samples import BARS, pdf


async def test_links_in_a_question_are_read_and_one_that_fails_stops_nothing(bot):
    bot.env["COUNCIL_PRIVATE_LINKS"] = "true"
    async with Site() as site:
        site.add("/gone", status=404)
        notes = ("notes.txt", f"See {site.url}/in-a-file".encode())
        (call,) = await bot.say(f"/growth Compare {site.url}/pricing and {site.url}/gone.", file=notes)
    assert sorted(request.path for request in site.asked) == ["/gone", "/pricing"]
    assert "forty dollars" in call.prompt
    assert "/gone was not read" in call.prompt and "/gone was not read" in bot.screen()


async def test_a_private_link_is_not_followed_by_default(bot):
    async with Site() as site:
        await bot.say(f"/growth Compare {site.url}/pricing")
    assert not site.asked and "private address" in bot.screen()
    assert await bot.statuses() == ["completed"]


async def test_pictures_of_pages_give_way_to_the_call_cap_and_everyone_is_told(bot):
    deck = pdf(*(("Revenue" + "." * number, f"20 20 m 99 {number + 80} l 200 40 l S") for number in range(20)))
    bot.env["COUNCIL_CALL_CAP_USD"] = "0.40"
    (call,) = await bot.say("/finance Is it good?", file=("deck.pdf", deck))
    sent = str(call.body).count("'type': 'image'")
    assert 0 < sent < 20 and "[Page 20]" in call.prompt
    assert f"{20 - sent} pictures are left out" in bot.screen()
    assert f"not shown these pictures, so say so if they matter: deck.pdf, page {sent + 1};" in call.prompt


async def test_a_model_that_cannot_see_gets_a_decks_text_and_everyone_is_told(bot):
    bot.env["COUNCIL_MODEL"] = "ollama/small"
    (call,) = await bot.say("/finance Is it good?", file=("deck.pdf", pdf(("Revenue doubled", BARS))))
    assert "Revenue doubled" in call.prompt and "image_url" not in str(call.body)
    assert "not shown these pictures, so say so if they matter: deck.pdf, page 1" in call.prompt
    assert "ollama/small cannot see, so it gets the text without the pictures." in bot.screen()


async def test_the_brief_takes_the_text_of_a_deck_with_pictures(bot):
    await bot.say("/company", file=("deck.pdf", pdf(("We sell to clinics", BARS))))
    assert "the pictures are left out" in bot.screen()
    assert "We sell to clinics" in (await bot.rows("facts"))[0].text
