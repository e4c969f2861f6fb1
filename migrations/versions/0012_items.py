"""Each kept table becomes the first version of its file. Notes get an author, and items get links."""

import hashlib
import re
import unicodedata
import uuid
from collections import defaultdict
from pathlib import PurePosixPath
from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0012"
down_revision = "0011"

Serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
Json = sa.JSON(none_as_null=True).with_variant(JSONB(none_as_null=True), "postgresql")
SOURCE = re.compile(r"[\d,]+ rows? from (.+?\.\w{3,4})[,:]")  # release 0.1.0 named the file only in the summary


def table(name: str, plain: str, **typed: Any) -> sa.TableClause:
    return sa.table(name, *map(sa.column, plain.split()), *(sa.column(*each) for each in typed.items()))


old = table("old_datasets", "chat_id name source follows summary displayed parquet", stored_at=sa.DateTime(True))
datasets = table("datasets", "chat_id upload_id lineage name summary displayed parquet", conventions=Json)
uploads = table(
    "uploads",
    "id chat_id user_id name stem digest series rank follows",
    stored_at=sa.DateTime(True),
    **dict.fromkeys(("current", "appended", "doubted"), sa.Boolean),
)
notes = table("notes", "chat_id kind user_id")
runs = table("runs", "id chat_id")
checkpoints = table("checkpoints", "run_id name", value=Json)
drafts = table("drafts", "id chat_id", data=Json)


def upgrade() -> None:
    db = op.get_bind()
    op.rename_table("datasets", "old_datasets")
    if db.dialect.name == "postgresql":
        op.drop_constraint("pk_datasets", "old_datasets")
    create_tables()
    op.add_column("notes", sa.Column("user_id", sa.BigInteger()))
    op.add_column("outbox", sa.Column("wordless", sa.Boolean()))
    op.create_index("ix_outbox_wordless", "outbox", ["wordless"])
    op.add_column("group_members", sa.Column("gone", sa.Boolean(), nullable=False, server_default=sa.false()))

    db.execute(notes.update().where(notes.c.kind == "note", notes.c.chat_id >= 0).values(user_id=notes.c.chat_id))
    for chat_id in db.scalars(sa.select(old.c.chat_id).distinct()).all():
        refer_by_id(db, chat_id, first_versions(db, chat_id))
    op.drop_table("old_datasets")


def first_versions(db: sa.Connection, chat_id: int) -> dict[str, int]:
    """Returns each table's upload. Only in a private chat is it known who sent a file."""
    files = defaultdict(list)
    listing = sa.select(*old.c["name", "source", "follows", "summary", "stored_at"]).filter_by(chat_id=chat_id)
    for row in db.execute(listing.order_by(old.c.stored_at, old.c.name)).all():
        in_summary = SOURCE.match(row.summary)
        files[row.source or (in_summary[1] if in_summary else f"{row.name}.csv"), row.stored_at].append(row)
    series = {file: uuid.uuid4().hex for file in files}
    series_of = {row.name: series[file] for file, rows in files.items() for row in rows}

    upload_of = {}
    for (name, stored_at), rows in files.items():
        bare = unicodedata.normalize("NFKC", name).removesuffix(PurePosixPath(name).suffix)
        insert = uploads.insert().values(
            chat_id=chat_id,
            user_id=chat_id if chat_id >= 0 else None,
            name=name,
            stem=re.sub(r"[\s_().,-]+", " ", bare).casefold().strip(),
            digest=uuid.uuid4().hex,  # its bytes were not kept, so no file is known to be the same
            stored_at=stored_at,
            series=series[name, stored_at],
            follows=next((series_of[row.follows] for row in rows if row.follows in series_of), None),
            rank=1,
            current=True,
            appended=False,
            doubted=False,
        )
        upload_id = db.execute(insert.returning(uploads.c.id)).scalar_one()
        for row in rows:
            copied = ["chat_id", "name", "summary", "displayed", "parquet"]
            given = (sa.literal(upload_id), sa.literal(uuid.uuid4().hex), sa.literal([], Json))
            content = sa.select(*(old.c[each] for each in copied), *given).filter_by(chat_id=chat_id, name=row.name)
            db.execute(datasets.insert().from_select([*copied, "upload_id", "lineage", "conventions"], content))
            upload_of[row.name] = upload_id
    return upload_of


def refer_by_id(db: sa.Connection, chat_id: int, upload_of: dict[str, int]) -> None:
    """Requests referred to a table by a digest of its name, and open offers by the name."""
    marked = {hashlib.sha256(name.encode()).hexdigest()[:12]: upload for name, upload in upload_of.items()}
    for run_id in db.scalars(sa.select(runs.c.id).filter_by(chat_id=chat_id)).all():
        own = (checkpoints.c.run_id == run_id) & (checkpoints.c.name == "#request")
        request = db.scalar(sa.select(checkpoints.c.value).where(own))
        references = request["evidence"].get("references") if request else None
        if references and references.get("tables"):
            references["uploads"] = sorted({marked[mark] for mark in references.pop("tables") if mark in marked})
            db.execute(checkpoints.update().where(own).values(value=request))
    for draft in db.execute(drafts.select().filter_by(chat_id=chat_id)).all():
        for kept in draft.data.get("kept", ()):
            kept["uploads"] = sorted({upload_of[name] for name in kept.pop("tables", ()) if name in upload_of})
        db.execute(drafts.update().filter_by(id=draft.id).values(data=draft.data))


def required(name: str, kind: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, autoincrement="auto" if name == "id" else False)


def of_upload(table_name: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(["upload_id"], ["uploads.id"], f"fk_{table_name}_upload_id", ondelete="CASCADE")


def create_tables() -> None:
    op.create_table(
        "uploads",
        required("id", Serial),
        required("chat_id", sa.BigInteger()),
        sa.Column("user_id", sa.BigInteger()),
        *(required(name, sa.Text()) for name in ("name", "stem", "digest")),
        required("stored_at", sa.DateTime(timezone=True)),
        required("series", sa.Text()),
        sa.Column("rank", sa.Integer()),
        *(required(name, sa.Boolean()) for name in ("current", "appended", "doubted")),
        sa.Column("follows", sa.Text()),
        sa.PrimaryKeyConstraint("id", name="pk_uploads"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "workbooks",
        required("upload_id", sa.BigInteger()),
        required("chat_id", sa.BigInteger()),
        required("outline", sa.Text()),
        required("changes", sa.Text()),
        required("data", sa.LargeBinary()),
        sa.PrimaryKeyConstraint("upload_id", name="pk_workbooks"),
        of_upload("workbooks"),
    )
    op.create_table(
        "datasets",
        required("id", Serial),
        required("chat_id", sa.BigInteger()),
        required("upload_id", sa.BigInteger()),
        required("lineage", sa.Text()),
        required("name", sa.Text()),
        sa.Column("alias", sa.Text()),
        sa.Column("latest", sa.Date()),
        required("conventions", Json),
        sa.Column("key_column", sa.Text()),
        sa.Column("joined_summary", sa.Text()),
        required("summary", sa.Text()),
        required("displayed", sa.Text()),
        required("parquet", sa.LargeBinary()),
        sa.PrimaryKeyConstraint("id", name="pk_datasets"),
        of_upload("datasets"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "links",
        required("chat_id", sa.BigInteger()),
        required("source_kind", sa.Text()),
        required("source_id", sa.BigInteger()),
        required("made_kind", sa.Text()),
        required("made_id", sa.BigInteger()),
        sa.PrimaryKeyConstraint("chat_id", "source_kind", "source_id", "made_kind", "made_id", name="pk_links"),
    )
    indexes = {
        "uploads": ["chat_id current", "chat_id stem series", "chat_id digest", "series rank"],
        "datasets": ["upload_id", "chat_id lineage name alias"],
        "links": ["chat_id made_kind made_id"],
    }
    for name, each in indexes.items():
        for columns in map(str.split, each):
            op.create_index("_".join(["ix", name, *columns]), name, columns)
