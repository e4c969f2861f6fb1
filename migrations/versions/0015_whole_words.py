"""The search index holds whole words, and long ones backwards too, in place of their first letters."""

from pathlib import Path

import sqlalchemy as sa
from alembic import op
from alembic.util import load_python_file

revision = "0015"
down_revision = "0014"

frozen = load_python_file(Path(__file__).parents[1] / "frozen", "terms_0015.py")

notes = sa.table("notes", *map(sa.column, ("id", "chat_id", "kind", "source_id", "text")))
documents = sa.table("documents", sa.column("id"), sa.column("text"))
note_terms = sa.table("note_terms", *map(sa.column, ("chat_id", "term", "note_id")))

BATCH = 50  # notes, since a document may be megabytes long


def upgrade() -> None:
    db = op.get_bind()
    db.execute(note_terms.delete())
    if db.dialect.name == "postgresql":  # terms that begin alike must be neighbours, whatever the database's locale
        op.alter_column("note_terms", "term", type_=sa.Text(collation="C"))
    its_document = (notes.c.kind == "document") & (documents.c.id == notes.c.source_id)
    query = sa.select(notes, documents.c.text.label("body")).outerjoin(documents, its_document).order_by(notes.c.id)
    last = 0
    while batch := db.execute(query.where(notes.c.id > last).limit(BATCH)).all():
        rows = [
            {"chat_id": note.chat_id, "term": term, "note_id": note.id}
            for note in batch
            for term in frozen.indexed_under(f"{note.text}\n{note.body or ''}")
        ]
        if rows:
            db.execute(note_terms.insert(), rows)
        last = batch[-1].id
