"""A run knows when it was asked for, and an invitation who made it."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("runs", sa.Column("asked_at", sa.DateTime(timezone=True), nullable=True))
    op.add_column("invites", sa.Column("invited_by", sa.BigInteger(), nullable=True))
