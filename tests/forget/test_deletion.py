from bot.forget import deletion
from bot.store import notes, schema
from tests.fakes.telegram import ADA, BEN


async def test_a_batch_of_a_wipe_is_no_more_work_in_a_larger_chat(bot):
    """Counted in the steps of SQLite's virtual machine, which a busy computer does not change."""
    await bot.start()

    async def steps_of_a_batch(tx, chat, terms):
        note = await notes.add(tx, chat, "note", "")
        rows = [{"chat_id": chat, "term": f"term{number}", "note_id": note} for number in range(terms)]
        await tx.run(schema.note_terms.insert(), rows)
        steps, sqlite = [], (await tx.connection.get_raw_connection()).driver_connection
        await sqlite.set_progress_handler(lambda: steps.append(1), 100)
        assert await deletion.delete_some(tx, schema.note_terms, chat)
        await sqlite.set_progress_handler(None, 0)
        return len(steps)

    small = await bot.db.transact(steps_of_a_batch, ADA, 8_500)
    large = await bot.db.transact(steps_of_a_batch, BEN, 40_000)
    assert 0 < large < 1.2 * small
    assert len(await bot.rows("note_terms", chat_id=ADA)) == 500
