"""Which advisers a question calls for, by its words. It only matters where the frame has ranked too few."""

from collections import Counter
from collections.abc import Sequence

from bot.config.personas import Persona
from bot.formats.excerpts import stems

LONG_ENOUGH = 5  # letters: most shorter words say nothing of a subject


def called_for(question: str, advisers: Sequence[Persona]) -> list[str]:
    """The ids of the advisers whose personas share words with the question, the most fitting first.

    A word counts for less, the more advisers have it.
    """
    asked = _long_stems(question)
    shared = {each.id: asked & _long_stems(" ".join([each.role, *each.keywords, each.brief])) for each in advisers}
    spread = Counter(stem for found in shared.values() for stem in found)
    fit = {adviser: sum(1 / spread[stem] for stem in found) for adviser, found in shared.items() if found}
    return sorted(fit, key=lambda adviser: -fit[adviser])


def _long_stems(text: str) -> set[str]:
    return {stem for stem in stems(text) if len(stem) >= LONG_ENOUGH}
