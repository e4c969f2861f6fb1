"""Each concluded run gets its outcome, in place of the summary that some had."""

from pathlib import Path

import sqlalchemy as sa
from alembic import op
from alembic.util import load_python_file
from sqlalchemy.dialects.postgresql import JSONB

revision = "0011"
down_revision = "0010"

frozen = load_python_file(Path(__file__).parents[1] / "frozen", "outcomes.py")

Json = sa.JSON(none_as_null=True).with_variant(JSONB(none_as_null=True), "postgresql")
RUNS_AT_ONCE = 200

runs = sa.table("runs", *map(sa.column, ("id", "format", "status", "question", "conclusion")))
checkpoints = sa.table("checkpoints", sa.column("run_id", sa.BigInteger), sa.column("name"), sa.column("value", Json))
invocations = sa.table("invocations", *map(sa.column, ("id", "run_id", "step")), sa.column("metadata", Json))
reports = sa.table("reports", *map(sa.column, ("run_id", "name", "markdown")))


def upgrade() -> None:
    """An unfinished run needs nothing: it makes its own outcome when it goes on."""
    db = op.get_bind()
    concluded = runs.select().where(runs.c.status == "completed", runs.c.question != "", runs.c.format != "voice")
    after = 0
    while batch := db.execute(concluded.where(runs.c.id > after).order_by(runs.c.id).limit(RUNS_AT_ONCE)).all():
        stored = {run.id: frozen.StoredRun(run.format, run.question, run.conclusion or "") for run in batch}
        for row in db.execute(checkpoints.select().where(checkpoints.c.run_id.in_(stored))):
            stored[row.run_id].saved[row.name] = row.value
        for row in db.execute(invocations.select().where(invocations.c.run_id.in_(stored)).order_by(invocations.c.id)):
            stored[row.run_id].audit[row.step] = row.metadata
        for row in db.execute(reports.select().where(reports.c.run_id.in_(stored))):
            stored[row.run_id].report_name, stored[row.run_id].report = row.name, row.markdown
        outcomes = [
            {"run_id": run_id, "name": "#outcome", "value": {"value": frozen.outcome_of(run)}}
            for run_id, run in stored.items()
            if (run.conclusion or run.answers) and "#outcome" not in run.saved
        ]
        if outcomes:
            db.execute(checkpoints.insert(), outcomes)
        after = batch[-1].id
    db.execute(checkpoints.delete().where(checkpoints.c.name == "#summary"))
