"""A decision can be replaced by a later one, and keeps the lesson of its review."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("decisions", sa.Column("replaced_by", sa.BigInteger(), nullable=True))
    op.add_column("decisions", sa.Column("lesson", sa.Text(), nullable=True))
