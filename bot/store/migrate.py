"""Open the database and bring it up to this version."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import tzinfo
from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from alembic.util import CommandError

from bot.config.settings import Settings
from bot.core.bundled import bundled
from bot.core.errors import SettingsError
from bot.store import backups, home
from bot.store.connections import database_url
from bot.store.database import Clock, Database, Tx, wall_clock
from bot.store.outages import DatabaseDown, DiskFull

PATIENT = 3600  # seconds for a statement that may rewrite a whole table, or wait for another process's migration


@asynccontextmanager
async def open_database(
    settings: Settings, clock: Clock = wall_clock, silence: float | None = None
) -> AsyncIterator[Database]:
    url = database_url(settings)
    home.prepare(settings.council_home, Path(url.database or "") if url.get_backend_name() == "sqlite" else None)
    db = Database(url, settings.council_timezone, clock, silence)
    try:
        await migrate(db)
        yield db
    finally:
        await db.close()


def alembic_config(connection: sa.Connection, zone: tzinfo | None) -> Config:
    config = Config(attributes={"connection": connection, "zone": zone})
    config.set_main_option("script_location", str(bundled("migrations")).replace("%", "%%"))
    return config


def revisions() -> set[str]:
    return {script.revision for script in ScriptDirectory(bundled("migrations")).walk_revisions()}


async def revision_of(tx: Tx) -> str:
    return str(await tx.value(sa.text("SELECT version_num FROM alembic_version")))


async def upgrade(tx: Tx, revision: str = "head") -> None:
    await tx.lock("migrations")  # processes that start together migrate once
    await tx.connection.run_sync(
        lambda connection: command.upgrade(alembic_config(connection, tx.now.tzinfo), revision)
    )


async def migrate(db: Database) -> None:
    where = db.url.difference_update_query(["password", "sslpassword"])  # prints no password
    patient = Database(db.url, db.zone, db.clock, PATIENT)
    try:
        async with patient.write() as tx:
            if not tx.postgres:
                await _copy_first(tx, db.url)
            await upgrade(tx)
    except DiskFull as error:
        raise SettingsError(f"Cannot open the database {where}. {error}") from None
    except (DatabaseDown, sa.exc.DBAPIError) as error:
        cause = getattr(error, "orig", error)
        raise SettingsError(f"Cannot open the database {where}: {cause}. Check DATABASE_URL.") from None
    except CommandError:
        raise SettingsError(f"The database {where} was written by a newer Council. Upgrade this one.") from None
    finally:
        await patient.close()


async def _copy_first(tx: Tx, url: sa.URL) -> None:
    """Copy a SQLite database that is about to change. A new one has nothing to lose."""
    if await tx.connection.run_sync(lambda connection: sa.inspect(connection).has_table("alembic_version")):
        known, present = revisions(), await revision_of(tx)
        if present in known and present != max(known):
            await asyncio.to_thread(backups.make, url, max(known))
