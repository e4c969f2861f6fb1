from bot.config.personas import Seat
from bot.core.language import speaking
from bot.formats.chamber import Ask
from bot.runs.progress import Progress


def test_progress_is_in_the_runs_language_whoever_draws_it():
    seat = Seat(id="finance", name="Ірина", role="Finance", brief="", model="anthropic/a")
    with speaking("uk"):
        progress = Progress()
        progress.open("Раунд 1", [Ask("finance", seat, "Do we hire?")])
    assert progress.text == "**Раунд 1**\n⏳ **Ірина** думає…"
