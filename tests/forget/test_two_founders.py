"""An owner and a member do things at random in one group, with names and words that overlap."""

import random
from dataclasses import dataclass

import pytest

from bot.store import datasets
from bot.tables.query import query
from tests.fakes.models import Say
from tests.fakes.telegram import ADA, EVE, GROUP, ME
from tests.forget.traces import files_with, tables_with

OWNER, MEMBER = ADA, EVE
NAMES = ["revenue.csv", "revenue.csv", "revenue.csv", "revenue (1).csv", "revenue 2026-03.csv", "clinics.csv"]
HEADERS = ["date,clinic,revenue", "date,clinic,revenue", "date,clinic,revenue", "signed,clinics,fee"]
RECEIPTS = ("undo-version", "append-version", "settle-export")


@dataclass
class Sent:
    word: str  # that nothing else has
    author: int
    kind: str
    message: dict | None = None


class Group:
    def __init__(self, bot, seed):
        self.bot, self.dice = bot, random.Random(seed)
        self.kept, self.forgotten, self.tables = [], [], []
        bot.models.script = self.look_everything_up

    def look_everything_up(self, call):
        if call.after_tools:
            return "The clinic revenue is fine."
        queries = [("query_tables", {"sql": f"FROM {name}_history"}) for name in self.tables[:2]]
        return Say(tools=[("recall_memory", {"query": "clinic"}), ("read", {"document": "terms.md"}), *queries])

    def word(self):
        return "".join(self.dice.choices("BCDFGHJKLMNPQRTVWXZ", k=8))

    async def post(self, who, text="", **how):
        message = await self.bot.send(text, user=who, **{"chat": GROUP} | how)
        await self.bot.settle()
        return message

    async def tap(self, who, action, chat=GROUP):
        await self.post(who, "/files", chat=chat)
        await self.bot.press_again((self.bot.last(chat), action), user=who)

    def spreadsheet(self, word):
        day = f"2026-02-{len(self.kept) + len(self.forgotten) + 1:02}"
        rows = f"{self.dice.choice(HEADERS)}\n{day},{word},700\n{day},{word}-too,55\n"
        return self.dice.choice(NAMES), rows.encode()

    async def send_table(self, who):
        word = self.word()
        message = await self.post(who, f"@{ME['username']}", file=self.spreadsheet(word))
        self.kept.append(Sent(word, who, "upload", message))

    async def send_document(self, who):
        word = self.word()
        message = await self.post(
            who, f"@{ME['username']}", file=("terms.md", f"The clinic revenue is {word}.".encode())
        )
        self.kept.append(Sent(word, who, "document", message))

    async def note(self, who):
        word = self.word()
        self.kept.append(Sent(word, who, "note", await self.post(who, f"/remember The clinic revenue is {word}")))

    async def share(self, who):
        word = self.word()
        await self.post(who, file=self.spreadsheet(word), chat=who)
        (own,) = await self.bot.rows("uploads", chat_id=who)
        await self.bot.press_again((self.bot.last(who), f"share:table:{own.id}"), user=who)
        await self.bot.press_again((self.bot.last(who), *self.bot.last(who).buttons.values()), user=who)
        await self.tap(who, f"forget-table:{own.id}", chat=who)
        self.kept.append(Sent(word, who, "upload"))

    async def reply(self, who):
        before = await self.bot.rows("uploads"), len(await self.bot.rows("documents", listed=True))
        messages = [each.message for each in self.kept if each.message]
        await self.post(who, "/finance Is the clinic revenue fine?", reply_to=self.dice.choice(messages or [None]))
        assert before == (await self.bot.rows("uploads"), len(await self.bot.rows("documents", listed=True)))

    async def settle_a_receipt(self, who):
        keys = [(shown, key) for shown in self.bot.messages(GROUP) for key in shown.buttons.values()]
        if keys := [each for each in keys if each[1].startswith(RECEIPTS)][-4:]:
            await self.bot.press_again(self.dice.choice(keys), user=who)

    async def forget(self, who):
        if not self.kept:
            return
        sent = self.dice.choice(self.kept)
        table, column = {
            "upload": ("datasets", "summary"),
            "document": ("documents", "text"),
            "note": ("notes", "text"),
        }[sent.kind]
        row = next(row for row in await self.bot.rows(table) if sent.word in (getattr(row, column) or ""))
        await self.tap(who, f"forget-item:{sent.kind}:{getattr(row, 'upload_id', row.id)}")
        if who in (OWNER, sent.author):
            self.kept.remove(sent)
            self.forgotten.append(sent.word)
            assert not await tables_with(self.bot, sent.word) and not files_with(self.bot, sent.word)

    async def readable(self):
        """Every cell of every version, every document and every note."""
        names = await self.bot.db.look(datasets.names, GROUP)
        self.tables = sorted(
            {lineage: name for name, lineage in names.items()}.values(), key=lambda _: self.dice.random()
        )
        sql = " UNION ALL ".join(f"SELECT t::VARCHAR FROM {name}_history t" for name in self.tables)
        rows = (await query(self.bot.db, GROUP, sql)).rows if sql else ()
        texts = [*await self.bot.rows("documents", listed=True), *await self.bot.rows("notes", kind="note")]
        return "\n".join([*(row[0] for row in rows), *(row.text for row in texts)])

    async def owners(self):
        current = {row.id for row in await self.bot.rows("uploads", user_id=OWNER, chat_id=GROUP) if row.current}
        return current, [
            (row.id, row.name, row.run_id) for row in await self.bot.rows("documents", user_id=OWNER, listed=True)
        ]

    def deeds(self):
        """Each kind by each person, in any order, and then the owner forgets something."""
        kinds = [*[self.send_table] * 3, *[self.settle_a_receipt] * 2, *[self.forget] * 2]
        kinds += [self.reply, self.send_document, self.share]
        deeds = [(deed, who) for deed in kinds for who in (OWNER, MEMBER)]
        return [*self.dice.sample(deeds, len(deeds)), (self.forget, OWNER), (self.reply, MEMBER)]

    async def step(self, deed, who):
        (current, documents), calls = await self.owners(), len(self.bot.models.calls)
        await deed(who)
        if who == MEMBER:
            still_current, same_documents = await self.owners()
            assert current <= still_current and documents == same_documents, deed.__name__
        readable = await self.readable()
        for sent in self.kept:
            assert readable.count(sent.word) == (2 if sent.kind == "upload" else 1), (deed.__name__, sent)
        later = "".join([readable, *(call.prompt for call in self.bot.models.calls[calls:])])
        assert not [word for word in self.forgotten if word in later]
        assert "went wrong" not in self.bot.screen(GROUP)


@pytest.mark.parametrize(("database", "seed"), [("sqlite", 1), ("postgres", 2)], indirect=["database"])
async def test_nothing_is_lost_nothing_forgotten_stays_and_nobody_changes_what_is_not_theirs(bot, seed):
    group = Group(bot, seed)
    await bot.say(f"/invite {MEMBER}")
    for who in (OWNER, MEMBER):
        await group.note(who)
        await group.send_table(who)
    for deed, who in group.deeds():
        await group.step(deed, who)
    assert group.forgotten and await bot.rows("invocations")
