"""Spares each test's databases the work that an earlier test has done, or that only a power cut would need."""

import sqlalchemy as sa


class CompiledStatements(dict):
    """SQLAlchemy's key begins with the engine's own dialect. Here, engines of one kind share what they compile."""

    def get(self, key):
        return super().get((type(key[0]), *key[1:]))

    def __setitem__(self, key, compiled):
        super().__setitem__((type(key[0]), *key[1:]), compiled)


def take():
    sa.Engine._execution_options = sa.Engine._execution_options.union({"compiled_cache": CompiledStatements()})

    @sa.event.listens_for(sa.Pool, "connect")
    def on_opening(connection, _):
        if "sqlite" in type(connection).__module__:
            connection.cursor().execute("PRAGMA synchronous = OFF")
