"""Links from each item to what was made from it, derived once from the files that runs had and the names in calls."""

import re
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0017"
down_revision = "0016"

Json = sa.JSON(none_as_null=True).with_variant(JSONB(none_as_null=True), "postgresql")
Row = sa.Row[*tuple[Any, ...]]
Item = tuple[str, int]
INDEXED_AS = {"decision": "decision", "verdict": "run", "document": "document"}
PLAIN_ENOUGH = 12  # characters: a shorter note could stand in any text by chance


def table(name: str, plain: str, **typed: Any) -> sa.TableClause:
    return sa.table(name, *map(sa.column, plain.split()), *(sa.column(*each) for each in typed.items()))


runs = table("runs", "id chat_id user_id command question conclusion format")
checkpoints = table("checkpoints", "run_id name", value=Json)
invocations = table("invocations", "id run_id step assistant_response", tool_calls=Json)
documents = table("documents", "id chat_id user_id run_id name text", listed=sa.Boolean)
datasets = table("datasets", "chat_id upload_id name")
notes = table("notes", "id chat_id kind source_id text")
decisions = table("decisions", "id chat_id run_id topic decision")
approvals = table("approvals", "id chat_id run_id tool status", arguments=Json)
drafts = table("drafts", "id chat_id", data=Json)
links = table("links", "chat_id source_kind source_id made_kind made_id")


def upgrade() -> None:
    db = op.get_bind()
    # A document went with the first run that was given it, even someone else's.
    asker = sa.select(runs.c.user_id).where(runs.c.id == documents.c.run_id).scalar_subquery()
    db.execute(documents.update().where(documents.c.listed, documents.c.user_id != asker).values(run_id=None))
    for chat_id in db.scalars(sa.union(sa.select(runs.c.chat_id), sa.select(drafts.c.chat_id))).all():
        Chat(db, chat_id).convert()


class Chat:
    """Derives one chat's links."""

    def __init__(self, db: sa.Connection, chat_id: int) -> None:
        self.db, self.chat_id = db, chat_id
        self.links: set[tuple[Item, Item]] = set()
        self.runs = {run.id: run for run in self.rows(runs) if run.question}
        self.notes, self.decisions = self.rows(notes), self.rows(decisions)
        self.tables = {row.name: ("upload", row.upload_id) for row in self.rows(datasets)}
        named = sa.select(documents.c.id, documents.c.name).filter_by(chat_id=chat_id, listed=True)
        self.documents = [(row.name, ("document", row.id)) for row in db.execute(named)]

    def rows(self, source: sa.TableClause, **equal: Any) -> list[Row]:
        return list(self.db.execute(source.select().filter_by(chat_id=self.chat_id, **equal)))

    def link(self, made: Item, sources: Iterator[Item] | list[Item]) -> None:
        self.links.update((source, made) for source in sources)

    def convert(self) -> None:
        for run in self.runs.values():
            saved = {row.name: row.value for row in self.db.execute(checkpoints.select().filter_by(run_id=run.id))}
            if "#request" in saved:
                self.request(run, saved["#request"])
            for turn in self.db.execute(invocations.select().filter_by(run_id=run.id)).all():
                self.turn(run, turn, saved.get(turn.step))
        for draft in self.rows(drafts):
            for kept in draft.data.get("kept", ()):
                self.link(("draft", draft.id), [("document", each) for each in kept.get("documents", ())])
                self.link(("draft", draft.id), [("upload", each) for each in kept.get("uploads", ())])
        for quoted in self.rows(documents, listed=False, name="the message replied to"):
            self.link(("document", quoted.id), self.items_in(quoted.text or ""))
        for approval in self.rows(approvals, tool="record_decision", status="done"):
            of_run = [each for each in self.decisions if each.run_id == approval.run_id]
            alike = [each for each in of_run if each.topic == approval.arguments.get("topic", "").strip()]
            self.link(("approval", approval.id), [("decision", each.id) for each in alike or of_run])
        known = sa.select(*links.c["source_kind", "source_id", "made_kind", "made_id"]).filter_by(chat_id=self.chat_id)
        new = {(*source, *made) for source, made in self.links} - set(map(tuple, self.db.execute(known)))
        if new:
            self.db.execute(
                links.insert(), [dict(zip(links.c.keys(), (self.chat_id, *each), strict=True)) for each in new]
            )

    def request(self, run: Row, request: dict[str, Any]) -> None:
        evidence = request["evidence"]
        references = evidence.get("references") or {}
        files = [("document", each["id"]) for each in (*evidence["documents"], *evidence["images"]) if each.get("id")]
        self.link(("receipt", run.id), [*files, *(("upload", each) for each in references.get("uploads", ()))])
        if request.get("decision_id"):
            self.link(("run", run.id), [("decision", request["decision_id"])])
        if run.command == "digest":
            told = [each for each in self.decisions if f"({' '.join(each.topic.split())[:70]}" in request["task"]]
            self.link(("run", run.id), [("decision", each.id) for each in told])
        parent = self.runs.get((references.get("thread") or [0])[-1])
        if parent and (run.format == "minutes" or run.question in (parent.question, parent.conclusion)):
            self.link(("run", run.id), [("run", parent.id)])
        elif parent and evidence.get("quote"):
            self.link(("quote", run.id), [("run", parent.id)])

    def turn(self, run: Row, turn: Row, answer: dict[str, Any] | None) -> None:
        if run.format == "voice" and (heard := (turn.assistant_response or "").strip()):
            said = [
                ("run", each.id) for each in self.runs.values() if each.id > run.id and each.question.endswith(heard)
            ]
            said += [("note", each.id) for each in self.notes if each.kind == "note" and each.text.endswith(heard)]
            said += [("decision", each.id) for each in self.decisions if each.decision.endswith(heard)]
            self.link(("transcript", run.id), said)
        answer = answer if isinstance(answer, dict) else {}
        calls, figures = [*turn.tool_calls, *answer.get("tool_uses", ())], answer.get("figures", ())
        for call in calls:
            call["sources"] = sorted(set(self.read_by(call)))
        for figure in figures:
            figure["sources"] = sorted(set(self.called(figure.get("source") or "")))
        if sources := [source for each in (*calls, *figures) for source in each["sources"]]:
            self.link(("turn", turn.id), sources)
            self.db.execute(invocations.update().filter_by(id=turn.id).values(tool_calls=turn.tool_calls))
            if answer:
                self.db.execute(checkpoints.update().filter_by(run_id=run.id, name=turn.step).values(value=answer))

    def read_by(self, call: dict[str, Any]) -> Iterator[Item]:
        arguments, result = call["arguments"] if isinstance(call["arguments"], dict) else {}, call["result"] or ""
        if call["name"] == "query_tables":
            sql = str(arguments.get("sql", "")).lower()
            named = tables_in(sql)
            if call.get("failed") or re.search(r"information_schema|\bshow\b|duckdb_", sql):
                named |= set(re.findall(r"\w+", result))
            yield from (item for name, item in self.tables.items() if name in named)
        elif call["name"] == "read":
            asked = str(arguments.get("document", "")).strip().casefold()
            listed = result if call.get("failed") else ""
            yield from (item for name, item in self.documents if name.casefold() == asked or name in listed)
        elif call["name"] == "recall_memory":
            for note in self.notes:
                opening = note.text.partition("\n")[0][:200]
                if (
                    re.search(rf"\]\n{re.escape(opening)}(?:$|\n|, )", result)
                    if len(opening) < 200
                    else opening in result
                ):
                    yield ("note", note.id) if note.kind == "note" else (INDEXED_AS[note.kind], note.source_id)

    def called(self, label: str) -> Iterator[Item]:
        """The document or table that a figure's source names."""
        yield from (item for name, item in self.documents if label == name or label.startswith(f"{name}, "))
        yield from [self.tables[label]] if label in self.tables else ()

    def items_in(self, text: str) -> Iterator[Item]:
        """The notes and decisions that a quoted message shows word for word."""
        words = [(("note", each.id), each.text) for each in self.notes if each.kind == "note"]
        words += [(("decision", each.id), each.decision) for each in self.decisions]
        return (item for item, said in words if len(said) >= PLAIN_ENOUGH and said[:140] in text)


def tables_in(sql: str) -> set[str]:
    """The names that stand where a table does, so that a column called like another table is not taken for it."""
    name = r'"?(?:main\.)?\w+"?(?:\s+(?:as\s+)?(?!join\b|from\b)\w+)?'
    listed = re.findall(rf"\b(?:from|join|pivot|unpivot|describe|summarize|table)\s+((?:{name}\s*,\s*)*{name})", sql)
    return {re.findall(r"\w+", each.replace("main.", ""))[0] for names in listed for each in names.split(",")}
