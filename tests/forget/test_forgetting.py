import asyncio
import random

import pytest

from bot.forget.traces import Trace
from tests.commands.decisions.script import minutes
from tests.fakes.models import Say
from tests.fakes.telegram import ADA, EVE, GROUP
from tests.forget.traces import files_with, tables_with


class Founder:
    """Says things at random, each with words of its own, to seats that look everything up but quote nothing."""

    def __init__(self, bot, seed):
        self.bot, self.dice = bot, random.Random(seed)
        self.items = {}  # the word that finds each → all the words that must go with it
        self.answers, self.words = [], []
        bot.models.script = self.answer

    def word(self):
        self.words.append("".join(self.dice.choices("BCDFGHJKLMNPQRTVWXZ", k=8)))
        return self.words[-1]

    def answer(self, call):
        if call.shape == "Minutes":
            return minutes(
                self.bot, topic="Clinic plan", decision=f"Take the {self.word()} clinic.", rationale=self.word()
            )
        if call.shape == "Odds":
            return {"percent": 60, "reason": self.word()}
        if call.after_tools:
            return f"For the clinic, try {self.word()}.\n\n🟢 For, 70%"
        queries = [("query_tables", {"sql": f"SELECT * FROM {name.lower()}"}) for name in self.items if "_" in name]
        return Say(tools=[("recall_memory", {"query": "clinic"}), *queries[-1:]])

    async def note(self):
        await self.bot.say(f"/remember The {self.word()} clinic pays late")
        return self.words[-1]

    async def document(self):
        await self.bot.say(file=(f"{self.word()}.txt", f"The clinic signed with {self.word()} last spring.".encode()))
        await self.bot.say("/new")
        return self.words[-1]

    async def table(self):
        name = f"{self.word()}_sums"
        await self.bot.say(file=(f"{name}.csv", f"clinic,{self.word()}\n{self.word()},5\n".encode()))
        return name

    async def question(self):
        command, word = self.dice.choice(["/finance", "/council @pm"]), self.word()
        file = self.dice.choice([None, (f"{self.word()}.txt", f"The clinic owes {self.word()} a whole year.".encode())])
        await self.bot.say(f"{command} Is the {word} clinic worth it?", file=file)
        self.answers.append(self.bot.last())
        return word

    async def follow_up(self):
        word = self.word()
        await self.bot.say(f"And the {word} clinic?", reply_to=self.dice.choice(self.answers))
        self.answers.append(self.bot.last())
        return word

    async def decision(self):
        await self.bot.say(f"/decided We take the {self.word()} clinic")
        await self.bot.press("Ask the specialists")
        return self.words[0]

    async def live(self):
        deeds = [self.note, self.document, self.table, self.question, self.follow_up, self.follow_up, self.decision]
        for deed in (self.question, *self.dice.sample(deeds, len(deeds))):
            self.words = []
            self.items[await deed()] = self.words
        self.words = []
        for listing in ("/recall clinic", "/files", "/decisions", "/forget", "/audit"):
            await self.bot.say(listing)


@pytest.mark.parametrize(("database", "seed"), [("sqlite", 1), ("postgres", 2)], indirect=["database"])
async def test_whatever_is_forgotten_is_in_no_table_file_or_later_prompt(bot, seed):
    founder = Founder(bot, seed)
    await founder.live()
    for name in founder.dice.sample(sorted(founder.items), len(founder.items)):
        assert await tables_with(bot, name), "forgetting the others took it along"
        await bot.say(f"/forget {name}")
        await bot.press("🗑 1")
        words = founder.items.pop(name)
        assert not files_with(bot, *words)  # before a reply brings them in again, in Telegram's copy of the answer
        calls = await bot.say("And now, for the clinic?", reply_to=founder.dice.choice(founder.answers))
        calls += await bot.say("/pm Which clinic is next?")
        assert not await tables_with(bot, *words)
        assert not [word for word in words for call in calls if word.lower() in call.prompt.lower()]


async def test_an_answer_that_quoted_it_is_named_and_can_go_too(bot):
    await bot.say("/remember Northside will leave if we raise prices")
    await bot.say("/eng Do we need staging?")
    bot.models.script = lambda call: "No: you would lose Northside."
    await bot.say("/finance Should we raise prices?")
    await bot.say("/forget will leave")
    await bot.press("🗑 1")
    assert "seems to have quoted it" in bot.last().text and list(bot.last().buttons) == ["🗑 1"]
    await bot.press("🗑 1")
    assert "Run 2 is forgotten" in bot.last().text and "quoted" not in bot.last().text
    assert not await tables_with(bot, "Northside")


async def test_runs_made_of_a_verdict_go_with_it_and_so_do_words_quoted_from_it(bot):
    bot.models.script = lambda call: minutes(bot) if call.shape else "Part with PLOVER soon.\n\n🟢 For, 70%"
    await bot.say("/council @finance Do we keep OSPREY?")
    answer = next(shown for shown in bot.messages() if "PLOVER" in shown.text)
    await bot.press("Record decision")
    bot.models.script = lambda call: None
    await bot.say("/plan")
    await bot.say("/eng Is this right?", reply_to=answer)
    await bot.say("Why?", reply_to=answer, quote={"text": "Part with PLOVER", "position": 0})
    await bot.say("/forget run 1")
    await bot.press("🗑 1")
    assert [run.question for run in await bot.rows("runs")] == ["", "", "", "Is this right?", "Why?"]
    assert "went too: 2, 3." in bot.last().text
    assert not await tables_with(bot, "OSPREY", "PLOVER") and len(await bot.rows("decisions")) == 1


async def test_a_proposal_goes_with_its_decision_and_the_turns_other_one_stays(bot):
    proposed = [{"topic": name, "decision": f"Sign {name}", "rationale": "It pays"} for name in ("HERON", "OSPREY")]
    both = Say(tools=[("record_decision", each) for each in proposed])
    bot.models.script = lambda call: "Proposed." if call.after_tools else both
    await bot.say("/cofounder Record both.")
    for _ in proposed:
        await bot.press("Approve")
    await bot.say("/forget OSPREY")
    await bot.press("🗑 1")
    (turn,) = await bot.rows("invocations")
    assert [call["arguments"] for call in turn.tool_calls] == [proposed[0], {}, {}, proposed[0]]
    assert not await tables_with(bot, "OSPREY")


async def test_a_run_under_way_goes_on_without_what_was_forgotten(bot):
    await bot.say("/remember HERON pays late")
    bot.models.script = lambda call: asyncio.Event().wait() if call.number == 2 else None
    await bot.send("/council @pm @finance Who pays late?")
    await bot.until(lambda: len(bot.models.calls) == 2)
    await bot.send("/forget HERON")
    await bot.until(lambda: "Tap a number" in bot.screen())
    await bot.press("🗑 1")
    assert ["HERON" in call.prompt for call in bot.models.calls] == [True, True, False, False]
    assert await bot.statuses() == ["completed"]


async def test_a_question_that_got_no_answer_can_be_forgotten(bot):
    bot.models.script = lambda call: Say(status=400)
    await bot.say("/pm Is HERON late?")
    await bot.say("/forget heron")
    await bot.press("🗑 1")
    assert not await tables_with(bot, "HERON")


@pytest.mark.parametrize(
    ("said", "quoting", "other"),
    [
        ("The severance runs nine months after notice", "As the severance runs nine months, wait.", "Nine months on."),
        ("They offer $1,250,000 in 2026", "Take the 1250000.", "They may offer more in 2026, they say."),
        ("Клініка Лелека піде", "Ви втратите «Лелека».", "Підніміть ціни."),
        ("我们决定明年提高价格", "既然明年提高价格，就等等", "价格不变"),
    ],
)
def test_a_quote_is_known_by_a_phrase_a_name_or_a_figure(said, quoting, other):
    trace = Trace()
    trace.add(said)
    assert trace.echoed_in(quoting) and not trace.echoed_in(other)


async def test_forgetting_a_table_blanks_the_queries_that_read_it_and_no_others(bot):
    await bot.say(file=("forecast.csv", b"region,revenue\nNorth,7300\nSouth,1850\n"))
    await bot.say(file=("revenue.csv", b"client,amount\nHERON,4321\n"))
    queries = [("query_tables", {"sql": sql}) for sql in ("SELECT sum(revenue) FROM forecast", "FROM revenue")]
    bot.models.script = lambda call: "It is $9,150 and $4,321." if call.after_tools else Say(tools=queries)
    await bot.say("/finance How much?")
    await bot.say("/files")
    await bot.press("revenue")
    await bot.press("^Forget$")
    kept, blanked = (await bot.rows("invocations"))[0].tool_calls
    assert "9150" in kept["result"] and blanked["result"] == "(forgotten)" and not await tables_with(bot, "HERON")


async def test_a_turn_that_was_not_told_it_is_not_taken_again(bot):
    answer = asyncio.Event()

    async def slowly():
        await answer.wait()

    bot.models.script = lambda call: slowly()
    await bot.send("/finance How long is our runway?")
    await bot.until(lambda: bot.models.calls)
    for text, reply in (("/remember PLOVER lunch", "Noted"), ("/forget PLOVER", "Tap a number")):
        await bot.send(text)
        await bot.until(lambda reply=reply: reply in bot.screen())
    bot.telegram.press(*bot.button("🗑 1"), ADA)
    await bot.until(lambda: "is forgotten" in bot.screen())
    answer.set()
    await bot.settle()
    assert len(bot.models.calls) == 1 and await bot.statuses() == ["completed"]


async def test_a_member_forgets_only_what_is_theirs_by_any_road(bot):
    await bot.say(f"/invite {EVE}")
    await bot.say("/council @pm Do we keep OSPREY?", chat=GROUP, user=EVE)
    await bot.press("Challenge", chat=GROUP)
    await bot.say("/remember HERON pays late", chat=GROUP)
    await bot.say("/pm Sound?", chat=GROUP, file=("terms.md", b"KESTREL has a veto."))
    await bot.press_again((bot.last(GROUP), "ask-file:1"), user=EVE)
    await bot.say("/pm And for me?", chat=GROUP, user=EVE)
    for action in ("forget-item:document:1", "forget-item:run:2", "forget-item:note:1", "forget-run:4", "forget-run:1"):
        await bot.say("/forget heron", chat=GROUP, user=EVE)
        await bot.press("🗑 1", chat=GROUP, user=EVE)
        await bot.press_again((bot.last(GROUP), action), user=EVE)
    assert [bool(run.question) for run in await bot.rows("runs")] == [False, True, True, False]
    assert "someone else made from it stays" in bot.last(GROUP).text
    assert "documents" in await tables_with(bot, "KESTREL") and "notes" in await tables_with(bot, "HERON pays")


async def test_an_unrelated_offer_still_works_once_and_a_quoted_listing_goes(bot):
    await bot.say("/remember HERON pays late")
    await bot.say("/recall heron")
    await bot.say("/pm Is that so?", reply_to=bot.last())
    await bot.say(file=("memo.txt", b"The KESTREL round closes in May."))
    offer = bot.button("Ask Serhii")
    await bot.say("/forget heron")
    await bot.press("🗑 1")
    assert not await tables_with(bot, "HERON")
    (call,) = await bot.press_again(offer)
    assert "KESTREL" in call.prompt and not await bot.press_again(offer)
