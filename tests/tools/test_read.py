from tests.fakes.models import Say
from tests.fakes.site import Site
from tests.fakes.telegram import BEN

CLAUSES = (f"{number}. Heading\n{number}.1 {'The parties agree. ' * 20}\n" for number in range(1, 40))
TERMS = ("".join(CLAUSES) + "40. Veto\n40.1 Kestrel may block a sale.\n").encode()


async def results(bot, question, *asked, blocks=(), **how):
    """What the tool gives for each set of arguments."""
    reading = Say("", tools=[("read", arguments) for arguments in asked], blocks=list(blocks))
    bot.models.script = lambda call: None if call.after_tools else reading
    await bot.say(question, **how)
    return [use["result"] for use in (await bot.rows("invocations"))[-1].tool_calls if use["name"] == "read"]


async def test_a_kept_document_is_read_by_place_and_only_in_its_chat(bot):
    await bot.say("/finance Is this fair?", file=("terms.txt", TERMS))
    clause, words, start, rest, nowhere, misnamed = await results(
        bot,
        "/finance Who can stop a sale?",
        {"document": "Terms.txt", "place": "clause 40"},
        {"document": "terms.txt", "place": "block sale"},
        {"document": "terms.txt"},
        {"document": "terms.txt", "skip": 10_000},
        {"document": "terms.txt", "place": "zebra"},
        {"document": "terms"},
    )
    assert clause == "40. Veto\n40.1 Kestrel may block a sale.\n"
    assert "(clause 40.1)\n40.1 Kestrel" in words
    assert "skip=10000" in start and start[:10_000] + rest == TERMS.decode()
    assert "Its places: clause 1; clause 1.1" in nowhere and misnamed.endswith("include: terms.txt")
    assert await results(bot, "/finance And?", {"document": "terms.txt"}, user=BEN) == ["This chat keeps no documents."]


async def test_a_url_is_read_only_if_a_search_of_this_run_returned_it(bot):
    bot.env["COUNCIL_PRIVATE_LINKS"] = "true"
    async with Site() as site:
        url = f"{site.url}/pricing"
        hit = {"type": "web_search_result", "url": url, "title": "Pricing"}
        search = [
            {"type": "server_tool_use", "id": "s1", "name": "web_search", "input": {"query": "pricing"}},
            {"type": "web_search_tool_result", "tool_use_id": "s1", "content": [hit]},
        ]
        asked = {"document": url}, {"document": f"{url}?cash=41000"}
        page, composed = await results(bot, "/growth What do rivals charge?", *asked, blocks=search)
        (later,) = await results(bot, "/growth And now?", {"document": url})
    assert "forty dollars" in page
    assert composed == later and later.startswith("Only a URL that a search returned")
    assert len(site.asked) == 1
