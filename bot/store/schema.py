"""Every table. The migrations make them, and a test holds the two equal."""

from typing import Any

import sqlalchemy as sa

from bot.store.types import Dollars, Json, Micros, Moment, Serial, Words

metadata = sa.MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    }
)


def table(name: str, *parts: Any) -> sa.Table:
    """A table whose `id` is never used twice, since old buttons carry old ids."""
    return sa.Table(name, metadata, sa.Column("id", Serial, primary_key=True), *parts, sqlite_autoincrement=True)


def required(name: str, kind: Any, *parts: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, *parts, nullable=False, **options)


def key(name: str, kind: Any, *parts: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, *parts, primary_key=True, autoincrement=False)


def counter(name: str) -> sa.Column[int]:
    return required(name, sa.Integer, default=0)


def place() -> tuple[sa.Column[int], sa.Column[int]]:
    return required("chat_id", sa.BigInteger), required("thread_id", sa.BigInteger, default=0)


# Runs and their audit.

runs = table(
    "runs",
    *place(),
    required("user_id", sa.BigInteger),
    required("command", Words),
    required("question", Words),
    required("status", Words, index=True),
    required("created_at", Moment),
    sa.Column("asked_at", Moment),  # earlier, for a message that waited in Telegram while the bot was away
    sa.Column("finished_at", Moment),
    sa.Column("conclusion", Words),
    required("format", Words),
    required("multi_seat", sa.Boolean),
    required("headroom_usd", Dollars),
    counter("ticket"),  # rises each time the run is queued
    counter("attempt"),  # rises each time a worker takes it, which fences off the one before
    sa.Column("worker", Words),
    sa.Column("pause", Json),  # what a waiting run asked, or what Resume should ask again
    required("changed_at", Moment),
    required("user_name", Words, server_default=""),  # in a group
    sa.Index(None, "user_id", "created_at"),
    sa.Index(None, "chat_id", "id"),
)

invocations = table(
    "invocations",
    required("run_id", sa.BigInteger, sa.ForeignKey("runs.id"), index=True),
    required("step", Words),
    required("invoked_at", Moment, index=True),
    required("chat_id", sa.BigInteger, index=True),
    required("user_id", sa.BigInteger),
    required("command", Words),
    required("persona", Words),
    required("model", Words),
    required("user_message", Words),
    sa.Column("assistant_response", Words),
    required("tool_calls", Json, default=[]),
    *map(counter, ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")),
    required("cost_usd", Dollars, default=0),
    counter("duration_ms"),
    counter("iterations"),
    required("status", Words),
    sa.Column("error_message", Words),
    required("metadata", Json),
    # The dashboard lists and sums from these alone, since the rows are long.
    sa.Index("ix_invocations_by_time", "chat_id", "invoked_at", "id", "run_id", "persona", "status", "cost_usd"),
    sa.Index(
        "ix_invocations_by_spender",
        *("chat_id", "persona", "model", "user_id", "invoked_at"),
        *("cost_usd", "cache_read_tokens", "cache_write_tokens"),
    ),
)

# The part of a turn's sums that its first model had run up when the fallback took over.
handovers = sa.Table(
    "handovers",
    metadata,
    key("invocation_id", sa.BigInteger, sa.ForeignKey("invocations.id", ondelete="CASCADE")),
    required("model", Words),
    *map(counter, ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")),
    required("cost_usd", Dollars),
)

checkpoints = sa.Table(
    "checkpoints",
    metadata,
    key("run_id", sa.BigInteger, sa.ForeignKey("runs.id")),
    key("name", Words),
    required("value", Json),
)

attachments = table(
    "attachments",  # the charts and files that a run made
    required("chat_id", sa.BigInteger, index=True),
    required("run_id", sa.BigInteger, sa.ForeignKey("runs.id"), index=True),
    required("step", Words),
    required("name", Words),
    required("caption", Words),
    sa.Column("chart", Json),
    required("data", sa.LargeBinary),
)

# The ledger.

spending = sa.Table(
    "spending",
    metadata,
    key("day", sa.Date),
    required("micros", Micros),
    required("member_micros", Micros, server_default="0"),  # the part spent by those who are not owners
)

holds = sa.Table(
    "holds",
    metadata,
    key("run_id", sa.BigInteger, sa.ForeignKey("runs.id")),
    key("invocation_id", sa.BigInteger),  # 0 for the run's headroom, else the turn whose call is under way
    required("micros", Micros),
    required("guess_micros", Micros),  # what to charge if nobody lives to report the call
    required("day", sa.Date),
    required("by_member", sa.Boolean, server_default=sa.false()),
)

# Messages in and out.

inbox = sa.Table(
    "inbox",
    metadata,
    key("update_id", sa.BigInteger),
    sa.Column("payload", Json),  # cleared once handled
    required("received_at", Moment, index=True),
)

outbox = table(
    "outbox",
    *place(),
    sa.Column("name", Words),
    sa.Column("run_id", sa.BigInteger, index=True),
    sa.Column("post", Json),  # how the message should look; null takes it down
    required("message_ids", Json, default=[]),
    counter("version"),
    required("pending", sa.Boolean),
    required("changed_at", Moment, index=True),
    sa.Column("delivered_at", Moment),
    sa.Column("wordless", sa.Boolean, index=True),  # false while its words are due to go, and true once they have
    sa.UniqueConstraint("chat_id", "name"),
    sa.Index(None, "pending", "chat_id", "id"),
)

sent = sa.Table(
    "sent",  # outlives the outbox row, so that a reply to an old answer still finds its persona
    metadata,
    key("chat_id", sa.BigInteger),
    key("message_id", sa.BigInteger),
    required("outbox_id", sa.BigInteger),
    sa.Column("run_id", sa.BigInteger),
    sa.Column("name", Words),
)

workers = sa.Table("workers", metadata, key("id", Words), required("sends", sa.Boolean), required("beat", sa.Double))

lanes = sa.Table("lanes", metadata, key("chat_id", sa.BigInteger), required("worker", Words))

# People and chats.

members = sa.Table(
    "members",
    metadata,
    key("user_id", sa.BigInteger),
    required("name", Words),
    required("owner", sa.Boolean),
)

invites = sa.Table(
    "invites",
    metadata,
    key("digest", Words),
    required("owner", sa.Boolean),
    sa.Column("expires_at", Moment),  # null for the pairing link, which lasts until the next start
    sa.Column("invited_by", sa.BigInteger),
)

sign_ins = sa.Table(
    "sign_ins",
    metadata,
    key("digest", Words),
    required("chat_id", sa.BigInteger),
    required("user_id", sa.BigInteger),
    sa.Column("language", Words),
    required("is_link", sa.Boolean),  # good once, in exchange for a sign-in
    required("expires_at", Moment),
)

chats = sa.Table("chats", metadata, key("chat_id", sa.BigInteger), required("settings", Json))

prompts = sa.Table(
    "prompts",
    metadata,
    key("chat_id", sa.BigInteger),
    key("thread_id", sa.BigInteger),
    key("user_id", sa.BigInteger),
    required("kind", Words),
    required("data", Json),
    required("opened_at", Moment),
)

drafts = table(
    "drafts",  # what a button will need when it is pressed, which 64 bytes cannot carry
    required("chat_id", sa.BigInteger),
    required("user_id", sa.BigInteger),
    required("data", Json),
    required("created_at", Moment),
)

# What the council knows.

facts = table("facts", required("text", Words), required("stated_on", sa.Date))

uploads = table(
    "uploads",  # each spreadsheet that was sent
    required("chat_id", sa.BigInteger),
    sa.Column("user_id", sa.BigInteger),
    required("name", Words),
    required("stem", Words),  # the same for files that count as having one name
    required("digest", Words),
    required("stored_at", Moment),
    required("series", Words),  # shared by the versions of one file
    sa.Column("rank", sa.Integer),  # in its series; null once undone
    required("current", sa.Boolean, default=False),
    required("appended", sa.Boolean, default=False),  # to the version below it
    required("doubted", sa.Boolean, default=False),  # so it may trip a wire, but clears none
    sa.Column("follows", Words),  # the series whose next export it is, until someone says what to do with it
    sa.Index(None, "chat_id", "current"),
    sa.Index(None, "chat_id", "stem", "series"),
    sa.Index(None, "chat_id", "digest"),
    sa.Index(None, "series", "rank"),
)

workbooks = sa.Table(
    "workbooks",  # as they were sent
    metadata,
    key("upload_id", sa.BigInteger, sa.ForeignKey("uploads.id", ondelete="CASCADE")),
    required("chat_id", sa.BigInteger),
    required("outline", Words, default=""),  # a model's inputs and rows, for seats
    required("changes", Words, default=""),  # to that model, since the version before
    required("data", sa.LargeBinary),
)

datasets = table(
    "datasets",  # the tables of each upload
    required("chat_id", sa.BigInteger),
    required("upload_id", sa.BigInteger, sa.ForeignKey("uploads.id", ondelete="CASCADE"), index=True),
    required("lineage", Words),  # shared by the versions of one table
    required("name", Words),
    sa.Column("alias", Words),  # the name that it had before it joined another table
    sa.Column("latest", sa.Date),
    required("conventions", Json),
    sa.Column("key_column", Words),  # by which its rows replace those that it is appended to
    sa.Column("joined_summary", Words),  # of its rows together with those
    required("summary", Words),
    required("displayed", Words),
    required("parquet", sa.LargeBinary),  # last, so that SQLite reads the rest without it
    sa.Index(None, "chat_id", "lineage", "name", "alias"),
)

links = sa.Table(
    "links",  # from an item to what was made from it
    metadata,
    key("chat_id", sa.BigInteger),
    key("source_kind", Words),
    key("source_id", sa.BigInteger),
    key("made_kind", Words),
    key("made_id", sa.BigInteger),
    sa.Index(None, "chat_id", "made_kind", "made_id"),
)

documents = table(
    "documents",
    *place(),
    required("user_id", sa.BigInteger),
    sa.Column("run_id", sa.BigInteger, index=True),  # the run that it is forgotten with
    required("listed", sa.Boolean),  # a file in the library, not pasted or quoted text
    required("name", Words),
    required("digest", Words),
    required("size", sa.Integer),
    required("created_at", Moment),
    sa.Column("sender_id", sa.BigInteger),  # who sent it last
    sa.Column("waiting_since", Moment),  # for their question
    sa.Column("media_type", Words),  # of a picture
    required("optional", sa.Boolean, default=False),
    sa.Column("text", Words),  # the content is last, so that SQLite reads the rest without it
    sa.Column("data", sa.LargeBinary),
    sa.Index(None, "chat_id", "digest"),
)

group_members = sa.Table(
    "group_members",  # who has used the bot in which group, and so may share with it
    metadata,
    key("user_id", sa.BigInteger),
    key("chat_id", sa.BigInteger),
    required("title", Words),
    required("gone", sa.Boolean, server_default=sa.false()),
)

notes = table(
    "notes",
    required("chat_id", sa.BigInteger),
    required("kind", Words),  # note, decision, verdict or document
    sa.Column("source_id", sa.BigInteger),  # the decision, run or document
    required("text", Words),
    required("created_at", Moment),
    required("user_name", Words, server_default=""),  # in a group
    sa.Column("user_id", sa.BigInteger),  # of a founder's own note
    sa.Index(None, "chat_id", "kind", "source_id"),
)

note_terms = sa.Table(
    "note_terms",
    metadata,
    key("chat_id", sa.BigInteger),
    key("term", Words),  # collated by its bytes
    key("note_id", sa.BigInteger, sa.ForeignKey("notes.id", ondelete="CASCADE")),
    sa.Index(None, "note_id"),
)

approvals = table(
    "approvals",
    *place(),
    required("run_id", sa.BigInteger, sa.ForeignKey("runs.id")),
    required("invocation_id", sa.BigInteger, sa.ForeignKey("invocations.id")),
    required("tool", Words),
    required("arguments", Json),
    required("status", Words, index=True),  # proposed, rejected, running, done, failed or unknown
    sa.Column("decided_by", sa.BigInteger),
    sa.Column("result", Words),
    required("changed_at", Moment),
)

reports = table(
    "reports",
    required("chat_id", sa.BigInteger, index=True),
    required("run_id", sa.BigInteger, sa.ForeignKey("runs.id")),
    required("name", Words, unique=True),
    required("title", Words),
    required("verdict", Words),
    required("markdown", Words),
    required("status", Words),
    required("created_at", Moment),
)

decisions = table(
    "decisions",
    *place(),
    sa.Column("run_id", sa.BigInteger, sa.ForeignKey("runs.id"), index=True),
    required("user_id", sa.BigInteger),
    required("user_name", Words, default=""),
    required("created_at", Moment),
    required("topic", Words),
    required("decision", Words),
    required("rationale", Words),
    sa.Column("alternatives", Words),
    sa.Column("dissent", Words),
    sa.Column("next_steps", Words),
    sa.Column("review_on", sa.Date),
    sa.Column("forecast", Words),
    sa.Column("poll_usd", Dollars),  # what the card says that the specialists' forecasts will cost
    sa.Column("poll_run_id", sa.BigInteger),
    sa.Column("revealed_at", Moment),
    sa.Column("outcome", sa.Boolean),
    sa.Column("resolved_at", Moment),
    sa.Column("tripwire", Words),
    sa.Column("tripwire_sql", Words),
    sa.Column("unchecked_since", Moment, index=True),  # the query, or a table that it reads, has changed
    sa.Column("tripped_at", Moment),
    sa.Column("replaced_by", sa.BigInteger),  # the later decision; null while this one is in force
    sa.Column("lesson", Words),
    sa.Column("broken_since", Moment),  # its tripwire's query does not run, and the chat has been told
    sa.Column("picks", Words),  # the founders' beside the advisers', after /decide --together
    sa.Index(None, "chat_id", "id"),
)

forecasts = sa.Table(
    "forecasts",
    metadata,
    key("decision_id", sa.BigInteger, sa.ForeignKey("decisions.id", ondelete="CASCADE")),
    key("forecaster", Words),  # a persona's id, or a Telegram id
    required("name", Words),
    required("human", sa.Boolean),
    required("percent", sa.Integer),
    sa.Column("reason", Words),
    required("created_at", Moment),
)

schedule = table(
    "schedule",
    *place(),
    required("user_id", sa.BigInteger),  # in whose name it fires
    required("user_name", Words, default=""),
    required("kind", Words),
    sa.Column("subject", Words),
    sa.Column("decision_id", sa.BigInteger, sa.ForeignKey("decisions.id", ondelete="CASCADE"), index=True),
    required("text", Words, default=""),
    sa.Column("repeat", Json),
    sa.Column("due_at", Moment, index=True),
    sa.Column("outcome", Words),
    required("changed_at", Moment),
    sa.UniqueConstraint("chat_id", "kind", "subject"),
)

# The company's numbers.

metrics = table(
    "metrics",
    *place(),
    required("user_id", sa.BigInteger),
    required("created_at", Moment),
    required("name", Words),
    required("unit", Words),
    sa.Column("sql", Words),  # null if its values are only typed
    sa.Column("plan_sql", Words),
    required("versions_read", Json, default=[]),  # the latest uploads that its query has run on
    sa.Column("unchecked_since", Moment, index=True),  # as a tripwire's
    sa.Column("broken_since", Moment),
    sa.Index(None, "chat_id"),
)

metric_readings = table(
    "metric_readings",
    required("chat_id", sa.BigInteger, index=True),
    required("metric_id", sa.BigInteger, sa.ForeignKey("metrics.id", ondelete="CASCADE"), index=True),
    sa.Column("user_id", sa.BigInteger),  # who typed it; null for a query's
    required("taken_at", Moment),
)

metric_values = sa.Table(
    "metric_values",
    metadata,
    key("metric_id", sa.BigInteger),
    key("planned", sa.Boolean),
    key("month", sa.Date),
    key("reading_id", sa.BigInteger, sa.ForeignKey("metric_readings.id", ondelete="CASCADE")),
    required("value", Words),  # in digits, since SQLite has no exact decimal
    sa.Index(None, "reading_id"),
)

watches = table(
    "watches",
    required("chat_id", sa.BigInteger, index=True),
    required("user_id", sa.BigInteger),
    required("url", Words),
    required("name", Words),  # that each download is kept under
    required("fingerprint", Words),
    required("upload_id", sa.BigInteger, sa.ForeignKey("uploads.id", ondelete="CASCADE"), index=True),
    required("checked_at", Moment),  # when the link last worked
    sa.Column("broken_since", Moment),
)
