"""Where words are still to be found."""

import subprocess
import sys

from bot.store import schema


async def tables_with(bot, *words):
    held = {name: str(list(map(tuple, await bot.rows(name)))).casefold() for name in schema.metadata.tables}
    return {name for name, rows in held.items() if any(word.casefold() in rows for word in words)}


def files_with(bot, *words):
    files = (path for path in bot.home.rglob("*") if path.is_file() and not path.name.endswith("-shm"))
    held = {path.name: read_apart(path).lower() for path in files}
    return [name for name, content in held.items() if any(word.lower().encode() in content for word in words)]


def read_apart(path):
    """Closing a database file in this process would drop the locks that SQLite holds on it."""
    code = "import sys; sys.stdout.buffer.write(open(sys.argv[1], 'rb').read())"
    return subprocess.run([sys.executable, "-I", "-S", "-c", code, path], capture_output=True, check=True).stdout
