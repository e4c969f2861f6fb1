"""A table knows its file, how its sheet is displayed, and the table whose next export it is."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    # SQLite reads through a blob to reach the columns after it, so there the table is rebuilt with the blob last.
    order = ("chat_id", "name", "stored_at", "source", "follows", "summary", "displayed", "parquet")
    sqlite = op.get_bind().dialect.name == "sqlite"
    with op.batch_alter_table(
        "datasets", recreate="always" if sqlite else "never", partial_reordering=[order]
    ) as table:
        table.add_column(sa.Column("source", sa.Text(), nullable=False, server_default=""))
        table.add_column(sa.Column("follows", sa.Text(), nullable=True))
        table.add_column(sa.Column("displayed", sa.Text(), nullable=False, server_default=""))
