"""Requests give up their copies: documents go to the library, follow-ups refer to their thread, all is indexed."""

import base64
import hashlib
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from alembic import op
from alembic.util import load_python_file
from sqlalchemy.dialects.postgresql import JSONB

revision = "0007"
down_revision = "0006"

frozen = load_python_file(Path(__file__).parents[1] / "frozen", "text_0007.py")

Json = sa.JSON(none_as_null=True).with_variant(JSONB(none_as_null=True), "postgresql")
Row = sa.Row[*tuple[Any, ...]]
Data = dict[str, Any]

NO_FILE = re.compile(r"the message replied to|pasted text|what the founder first asked|run (\d+)")
HISTORY = re.compile(r"\AThe conversation so far:\n(?:\n<(said-\w+)>\n.*?\n</\1>\n)+\n", re.DOTALL)
COUNCIL = re.compile(
    r"\AOn \S+ the council was asked:\n<(earlier-\w+)>\n.*?\n</\1>\n\n"
    r"It concluded:\n<(conclusion-\w+)>\n(?P<conclusion>.*?)\n</\2>\n\n[^\n]*\n\n",
    re.DOTALL,
)


class Moment(sa.TypeDecorator[datetime]):
    """Always UTC, since SQLite forgets the zone."""

    impl = sa.DateTime(timezone=True)
    cache_ok = True

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


def table(name: str, plain: str, **typed: Any) -> sa.TableClause:
    return sa.table(name, *map(sa.column, plain.split()), *(sa.column(*each) for each in typed.items()))


runs = table(
    "runs",
    "id chat_id thread_id user_id user_name question conclusion format",
    created_at=Moment,
    finished_at=Moment,
)
checkpoints = table("checkpoints", "run_id name", value=Json)
invocations = table("invocations", "id run_id persona status assistant_response", metadata=Json)
documents = table(
    "documents",
    "id chat_id thread_id user_id run_id name digest size media_type text",
    listed=sa.Boolean,
    optional=sa.Boolean,
    data=sa.LargeBinary,
    created_at=Moment,
)
notes = table("notes", "id chat_id kind source_id text", created_at=Moment)
note_terms = table("note_terms", "chat_id term note_id")
members = table("members", "user_id name")
group_members = table("group_members", "user_id chat_id title")


def upgrade() -> None:
    db = op.get_bind()
    for chat_id in db.scalars(sa.select(runs.c.chat_id).distinct()).all():
        chat = Chat(db, chat_id)
        for run_id in db.scalars(sa.select(runs.c.id).filter_by(chat_id=chat_id).order_by(runs.c.id)).all():
            chat.convert(db.execute(runs.select().filter_by(id=run_id)).one())
    in_groups = (runs.c.chat_id < 0) & (runs.c.question != "")
    name = sa.select(members.c.name).where(members.c.user_id == runs.c.user_id).scalar_subquery()
    db.execute(runs.update().where(in_groups, runs.c.user_name == "").values(user_name=sa.func.coalesce(name, "")))
    known = sa.exists().where(group_members.c.user_id == runs.c.user_id, group_members.c.chat_id == runs.c.chat_id)
    askers = sa.select(runs.c.user_id, runs.c.chat_id, sa.literal("")).where(in_groups, ~known).distinct()
    db.execute(group_members.insert().from_select(["user_id", "chat_id", "title"], askers))


class Chat:
    """Converts one chat's runs, oldest first. A copy is traced to its run by its words."""

    def __init__(self, db: sa.Connection, chat_id: int) -> None:
        self.db, self.chat_id = db, chat_id
        self.stored: dict[str, int] = {}  # each document's id, by its digest
        self.threads: dict[int, list[int]] = {}  # a run and those it continues, by the hash of its words

    def convert(self, run: Row) -> None:
        own = (checkpoints.c.run_id == run.id) & (checkpoints.c.name == "#request")
        request = self.db.scalar(sa.select(checkpoints.c.value).where(own))
        if not request or "references" in request["evidence"]:
            return
        thread = self.cut_out_earlier_runs(run, request)
        request["evidence"] = self.by_reference(run, request["evidence"], thread)
        self.db.execute(checkpoints.update().where(own).values(value=request))

        turns = invocations.select().filter_by(run_id=run.id, status="success").order_by(invocations.c.id)
        answers = [
            (turn.metadata.get("seat", turn.persona), turn.assistant_response) for turn in self.db.execute(turns)
        ]
        for words in (answers and (run.question, answers[0][1]), run.conclusion):
            if words and run.format != "minutes":
                self.threads[hash(words)] = [*thread, run.id][-20:]
        if run.conclusion and run.format != "minutes":
            self.index(run, "verdict", run.id, frozen.transcript(run.question, run.conclusion, answers))

    def cut_out_earlier_runs(self, run: Row, request: Data) -> list[int]:
        """Returns the runs that it continues. The words of one that has been forgotten are simply gone."""
        words: object = None
        if history := request.pop("history", None):
            asked = max(index for index, (speaker, _) in enumerate(history) if speaker == "The founder")
            words = tuple(said for _, said in history[asked : asked + 2])
            request["task"] = HISTORY.sub("", request["task"])
        elif council := COUNCIL.match(request.get("task", "")):
            words = council["conclusion"]
            request["task"] = request["task"][council.end() :]
        elif run.format in ("minutes", "debate"):
            words = request.get("conclusion", run.question)
        return self.threads.get(hash(words), [])

    def by_reference(self, run: Row, evidence: Data, thread: Sequence[int]) -> Data:
        texts = []
        for document in evidence["documents"]:
            no_file = NO_FILE.fullmatch(document["name"])
            source = int(no_file[1] or 0) if no_file else 0
            if document["name"] == "what the founder first asked" and thread:
                source = thread[0]
            columns = {"listed": not no_file, "size": len(document["text"]), "text": document["text"]}
            stored = self.store(run, document["name"], document["text"].encode(), source or run.id, columns)
            texts.append({"name": "", "text": "", "id": stored, "run": source})
        images = []
        for image in evidence["images"]:
            data = base64.urlsafe_b64decode(image["data"])
            columns = {"listed": True, "size": len(data), "media_type": image["media_type"], "data": data}
            images.append(image | {"name": "", "data": "", "id": self.store(run, image["name"], data, run.id, columns)})
        reviewed = evidence["tables"] if run.format == "review" else []
        marks = [hashlib.sha256(each["name"].encode()).hexdigest()[:12] for each in reviewed]
        references = {"as_of": run.created_at.isoformat(), "thread": thread, "tables": marks}
        drawn = {"brief": "", "decisions": "", "tables": []}
        return evidence | drawn | {"documents": texts, "images": images, "references": references}

    def store(self, run: Row, name: str, content: bytes, owner: int, columns: Data) -> int:
        digest = hashlib.sha256(name.encode() + b"\0" + content).hexdigest()
        if digest not in self.stored:
            origin = {key: getattr(run, key) for key in ("chat_id", "thread_id", "user_id", "created_at")}
            insert = documents.insert().values(
                name=name, digest=digest, run_id=owner, optional=False, **origin, **columns
            )
            self.stored[digest] = self.db.execute(insert.returning(documents.c.id)).scalar_one()
            if columns["listed"] and not re.search(r", page (?!1$)\d+$", name):
                self.index(run, "document", self.stored[digest], name.removesuffix(", page 1"), columns.get("text", ""))
        return self.stored[digest]

    def index(self, run: Row, kind: str, source_id: int, text: str, body: str = "") -> None:
        """A note that exists keeps its id, which old buttons carry."""
        about = {"chat_id": self.chat_id, "kind": kind, "source_id": source_id}
        note_id = self.db.scalar(notes.update().filter_by(**about).values(text=text).returning(notes.c.id))
        if note_id:
            self.db.execute(note_terms.delete().filter_by(note_id=note_id))
        else:
            created_at = run.finished_at if kind == "verdict" else run.created_at
            note_id = self.db.scalar(
                notes.insert().values(text=text, created_at=created_at, **about).returning(notes.c.id)
            )
        if terms := frozen.indexed_under(f"{text}\n{body}"):
            rows = [{"chat_id": self.chat_id, "term": term, "note_id": note_id} for term in terms]
            self.db.execute(note_terms.insert(), rows)
