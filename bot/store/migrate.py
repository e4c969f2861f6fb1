"""Open the database and bring it up to this version."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from alembic.util import CommandError

from bot.config.settings import Settings
from bot.core.bundled import bundled
from bot.core.errors import SettingsError
from bot.store.connections import database_url
from bot.store.database import Clock, Database, Tx, Unavailable, wall_clock


@asynccontextmanager
async def open_database(settings: Settings, clock: Clock = wall_clock) -> AsyncIterator[Database]:
    try:
        settings.council_home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SettingsError(f"COUNCIL_HOME is {settings.council_home}: {error.strerror}. Choose a folder.") from None
    db = Database(database_url(settings), settings.council_timezone, clock)
    try:
        await migrate(db)
        yield db
    finally:
        await db.close()


def alembic_config(connection: sa.Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(bundled("migrations")).replace("%", "%%"))
    return config


def revisions() -> set[str]:
    return {script.revision for script in ScriptDirectory(bundled("migrations")).walk_revisions()}


async def revision_of(tx: Tx) -> str:
    return str(await tx.value(sa.text("SELECT version_num FROM alembic_version")))


async def upgrade(tx: Tx, revision: str = "head") -> None:
    await tx.lock("migrations")  # processes that start together migrate once
    await tx.connection.run_sync(lambda connection: command.upgrade(alembic_config(connection), revision))


async def migrate(db: Database) -> None:
    where = db.url.render_as_string(hide_password=True)
    try:
        async with db.write() as tx:
            await upgrade(tx)
    except (Unavailable, sa.exc.DBAPIError) as error:
        cause = getattr(error, "orig", error)
        raise SettingsError(f"Cannot open the database {where}: {cause}. Check DATABASE_URL.") from None
    except CommandError:
        raise SettingsError(f"The database {where} was written by a newer Council. Upgrade this one.") from None
