"""The dashboard's sign-ins, and the indexes that its pages read."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "sign_ins",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("chat_id", sa.BigInteger(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.Column("language", sa.Text()),
        sa.Column("is_link", sa.Boolean(), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("digest", name=op.f("pk_sign_ins")),
    )
    op.create_index(
        "ix_invocations_by_time",
        "invocations",
        ["chat_id", "invoked_at", "id", "run_id", "persona", "status", "cost_usd"],
    )
    op.create_index(
        "ix_invocations_by_spender",
        "invocations",
        ["chat_id", "persona", "model", "user_id", "invoked_at", "cost_usd", "cache_read_tokens", "cache_write_tokens"],
    )
