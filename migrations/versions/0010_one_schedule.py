"""One schedule. Each digest, and each check-in that is still to be sent, becomes an entry of it."""

from datetime import UTC, datetime, time

import sqlalchemy as sa
from alembic import context, op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0010"
down_revision = "0009"

SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
JSON = sa.JSON(none_as_null=True).with_variant(JSONB(none_as_null=True), "postgresql")
MOMENT = sa.DateTime(timezone=True)
WHOSE = ("chat_id", "thread_id", "user_id")

digests = sa.table("digests", *map(sa.column, (*WHOSE, "minute")), sa.column("due_at", MOMENT))
decisions = sa.table("decisions", *map(sa.column, (*WHOSE, "id")), sa.column("ask_on", sa.Date))


def upgrade() -> None:
    schedule = op.create_table(
        "schedule",
        sa.Column("id", SERIAL, nullable=False),
        sa.Column("chat_id", sa.BigInteger(), nullable=False),
        sa.Column("thread_id", sa.BigInteger(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.Column("user_name", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text()),
        sa.Column("decision_id", sa.BigInteger()),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("repeat", JSON),
        sa.Column("due_at", MOMENT),
        sa.Column("outcome", sa.Text()),
        sa.Column("changed_at", MOMENT, nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_schedule")),
        sa.UniqueConstraint("chat_id", "kind", "subject", name=op.f("uq_schedule_chat_id_kind_subject")),
        sa.ForeignKeyConstraint(
            ["decision_id"], ["decisions.id"], name=op.f("fk_schedule_decision_id"), ondelete="CASCADE"
        ),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_schedule_due_at", "schedule", ["due_at"])
    op.create_index("ix_schedule_decision_id", "schedule", ["decision_id"])

    db, zone = op.get_bind(), context.config.attributes["zone"]

    def add(row: sa.Row[tuple[object, ...]], **values: object) -> None:
        whose = {name: getattr(row, name) for name in WHOSE}
        db.execute(schedule.insert().values(**whose, user_name="", text="", changed_at=datetime.now(UTC), **values))

    for row in db.execute(digests.select()).all():
        daily = {"unit": "day", "start": "2000-01-01", "at": time(*divmod(row.minute, 60)).isoformat()}
        add(row, kind="digest", subject="", repeat=daily, due_at=row.due_at)
    for row in db.execute(decisions.select().where(decisions.c.ask_on.is_not(None))).all():
        morning = datetime.combine(row.ask_on, time(9), zone).astimezone(UTC)
        add(row, kind="review", subject=str(row.id), decision_id=row.id, due_at=morning)

    op.drop_table("digests")
    op.drop_index("ix_decisions_ask_on", "decisions")
    op.drop_column("decisions", "ask_on")
