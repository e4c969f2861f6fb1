"""The ledger tells members' spend from owners', and a turn keeps what its first model cost before a fallback."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

TOKENS = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")


def upgrade() -> None:
    op.add_column("spending", sa.Column("member_micros", sa.BigInteger(), nullable=False, server_default="0"))
    op.add_column("holds", sa.Column("by_member", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.create_table(
        "handovers",
        sa.Column("invocation_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        *(sa.Column(name, sa.Integer(), nullable=False) for name in TOKENS),
        sa.Column("cost_usd", sa.Numeric(14, 6), nullable=False),
        sa.PrimaryKeyConstraint("invocation_id", name=op.f("pk_handovers")),
        sa.ForeignKeyConstraint(
            ["invocation_id"], ["invocations.id"], name=op.f("fk_handovers_invocation_id"), ondelete="CASCADE"
        ),
    )
