"""A chat keeps metrics by month and watches links. A tripwire remembers that its query is broken."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0016"
down_revision = "0015"

Moment = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.add_column("decisions", sa.Column("broken_since", Moment, nullable=True))
    create(
        "metrics",
        sa.Column("thread_id", sa.BigInteger(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.Column("created_at", Moment, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("unit", sa.Text(), nullable=False),
        sa.Column("sql", sa.Text(), nullable=True),
        sa.Column("plan_sql", sa.Text(), nullable=True),
        sa.Column("versions_read", sa.JSON().with_variant(JSONB(), "postgresql"), nullable=False),
        sa.Column("unchecked_since", Moment, nullable=True),
        sa.Column("broken_since", Moment, nullable=True),
    )
    create(
        "metric_readings",
        *part_of("metric_readings", "metric_id", "metrics"),
        sa.Column("user_id", sa.BigInteger(), nullable=True),
        sa.Column("taken_at", Moment, nullable=False),
    )
    op.create_table(
        "metric_values",
        sa.Column("metric_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("planned", sa.Boolean(), nullable=False),
        sa.Column("month", sa.Date(), nullable=False),
        *part_of("metric_values", "reading_id", "metric_readings"),
        sa.Column("value", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("metric_id", "planned", "month", "reading_id", name=op.f("pk_metric_values")),
    )
    create(
        "watches",
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        *part_of("watches", "upload_id", "uploads"),
        sa.Column("checked_at", Moment, nullable=False),
        sa.Column("broken_since", Moment, nullable=True),
    )
    index("metrics", "unchecked_since")
    index("metric_readings", "metric_id")
    index("metric_values", "reading_id")
    index("watches", "upload_id")


def create(table: str, *columns: Any) -> None:
    op.create_table(
        table,
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("chat_id", sa.BigInteger(), nullable=False),
        *columns,
        sa.PrimaryKeyConstraint("id", name=op.f(f"pk_{table}")),
        sqlite_autoincrement=True,
    )
    index(table, "chat_id")


def part_of(table: str, column: str, parent: str) -> tuple[sa.Column[int], sa.ForeignKeyConstraint]:
    return (
        sa.Column(column, sa.BigInteger(), autoincrement=False, nullable=False),
        sa.ForeignKeyConstraint([column], [f"{parent}.id"], name=op.f(f"fk_{table}_{column}"), ondelete="CASCADE"),
    )


def index(table: str, column: str) -> None:
    op.create_index(op.f(f"ix_{table}_{column}"), table, [column])
