"""Open the database and bring it up to this version."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import tzinfo
from pathlib import Path

import sqlalchemy as sa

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


def revisions() -> set[str]:
    """The ids of all migrations, read from file names so that a start with nothing to migrate loads no Alembic."""
    return {file.name.partition("_")[0] for file in (bundled("migrations") / "versions").glob("[0-9]*.py")}


async def revision_of(tx: Tx) -> str:
    return str(await tx.value(sa.text("SELECT version_num FROM alembic_version")))


async def upgrade(tx: Tx, revision: str = "head") -> None:
    await tx.lock("migrations")  # processes that start together migrate once
    await tx.connection.run_sync(_run_alembic, revision, tx.now.tzinfo)


async def migrate(db: Database) -> None:
    where = db.url.difference_update_query(["password", "sslpassword"])  # prints no password
    patient = Database(db.url, db.zone, db.clock, PATIENT)
    try:
        async with patient.write() as tx:
            await tx.lock("migrations")
            present, known = await _revision_if_any(tx), revisions()
            if present == max(known):
                return
            if present and present not in known:
                raise SettingsError(f"The database {where} was written by a newer Council. Upgrade this one.")
            if present and not tx.postgres:  # a new database has nothing to lose
                await asyncio.to_thread(backups.make, db.url, max(known))
            await upgrade(tx)
    except DiskFull as error:
        raise SettingsError(f"Cannot open the database {where}. {error}") from None
    except (DatabaseDown, sa.exc.DBAPIError) as error:
        cause = getattr(error, "orig", error)
        raise SettingsError(f"Cannot open the database {where}: {cause}. Check DATABASE_URL.") from None
    finally:
        await patient.close()


async def _revision_if_any(tx: Tx) -> str | None:
    begun = await tx.connection.run_sync(lambda connection: sa.inspect(connection).has_table("alembic_version"))
    return await revision_of(tx) if begun else None


def _run_alembic(connection: sa.Connection, revision: str, zone: tzinfo | None) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection, "zone": zone})
    config.set_main_option("script_location", str(bundled("migrations")).replace("%", "%%"))
    command.upgrade(config, revision)
