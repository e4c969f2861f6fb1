"""Connections to Postgres that work through any host and pooler, and that give up on one gone silent.

A pooler may hand each transaction a different session. So nothing here outlives a transaction: statements are not
prepared under a name, and settings are local.
"""

import ssl
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

CONNECT_SECONDS = 10
SILENCE = 15  # seconds that a statement may go unanswered: enough to outwait a frozen worker's locks
# A worker frozen inside a transaction must not keep the ledger or the queues locked.
UNFREEZE = "SET LOCAL idle_in_transaction_session_timeout = '10s'"

# What both drivers understand. Hosts add options for other clients, and the server would refuse those.
_OPTIONS = {
    *("host", "port", "dbname", "user", "password", "passfile", "service", "options", "application_name"),
    *("sslmode", "sslcert", "sslkey", "sslpassword", "sslrootcert", "sslcrl", "sslnegotiation"),
    *("ssl_min_protocol_version", "ssl_max_protocol_version", "target_session_attrs", "krbsrvname", "gsslib"),
}


def portable(url: sa.URL) -> sa.URL:
    """The address as both drivers read it, with as much TLS as it asked for in any client's spelling."""
    query = {name: values[-1] for name, values in url.normalized_query.items()}
    if query.get("ssl") in ("true", "1", "require"):  # JDBC's and Node's
        query.setdefault("sslmode", "require")
    if query.get("sslmode") == "no-verify":  # Node's
        query["sslmode"] = "require"
    if query.get("sslrootcert") == "system":  # which asyncpg takes for a file's name
        query.setdefault("sslmode", "verify-full")
        query["sslrootcert"] = _system_certificates()
    return url.set(drivername="postgresql", query={name: query[name] for name in query if name in _OPTIONS})


def open_async(url: sa.URL, *, silence: float | None, **pool: Any) -> AsyncEngine:
    engine = create_async_engine(
        "postgresql+asyncpg://",
        pool_size=5,
        connect_args={
            "dsn": url.render_as_string(hide_password=False),  # it reads sslmode and the rest only from here
            "timeout": CONNECT_SECONDS,
            "command_timeout": silence or SILENCE,
            "statement_cache_size": 0,
        },
        **pool,
    )
    sa.event.listen(engine.sync_engine, "checkout", _ping)
    return engine


def open_blocking(url: sa.URL) -> sa.Engine:
    """Open a synchronous SQLAlchemy engine, for the threads of the workflow engine."""
    import psycopg

    class Impatient(psycopg.Connection):
        """A connection that limits each wait, since keepalives miss a proxy that takes packets and never answers."""

        def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
            try:
                return super().wait(gen, interval, timeout or SILENCE)
            except psycopg.OperationalError:
                if self.pgconn.transaction_status == psycopg.pq.TransactionStatus.ACTIVE:
                    self.pgconn.finish()  # the pool then takes it for lost, and replaces its connections
                raise

    address = url.render_as_string(hide_password=False)
    engine = sa.create_engine(
        url.set(drivername="postgresql+psycopg"),
        creator=lambda: Impatient.connect(address, prepare_threshold=None, connect_timeout=CONNECT_SECONDS),
        pool_size=4,
        max_overflow=0,
        pool_pre_ping=True,
    )
    sa.event.listen(engine, "begin", _release_if_frozen)
    return engine


def _ping(connection: Any, *_: object) -> None:
    """Check a pooled connection in one round trip, where `pool_pre_ping` takes four."""
    try:
        connection.run_async(lambda driver: driver.execute("SELECT 1"))
    except Exception as error:
        raise sa.exc.InvalidatePoolError from error  # the pool's other connections are likely lost too


def _release_if_frozen(connection: sa.Connection) -> None:
    if connection.get_execution_options().get("isolation_level") != "AUTOCOMMIT":
        connection.exec_driver_sql(UNFREEZE)


def _system_certificates() -> str:
    import certifi

    return ssl.get_default_verify_paths().cafile or certifi.where()
