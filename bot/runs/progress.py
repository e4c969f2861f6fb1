"""The one message in which a run's rounds can be watched."""

from collections.abc import Sequence

from bot.core.language import _, speaking, spoken
from bot.core.markup import plain
from bot.core.posts import literal, paragraphs
from bot.core.text import shorten
from bot.figures.workings import without_workings
from bot.formats.chamber import Answer, Ask, TurnResult

FIRST_WORDS = 90


class Progress:
    """A line for each seat of the present round, under a line for each earlier round."""

    def __init__(self) -> None:
        self._language = spoken()
        self._past: list[str] = []
        self._title = ""
        self._asks: Sequence[Ask] = ()
        self._states: dict[str, TurnResult | str] = {}

    def open(self, title: str, asks: Sequence[Ask]) -> None:
        if title == self._title:  # seats that are heard one after another
            self._asks = [*self._asks, *asks]
            return
        if self._asks:
            answered = sum(isinstance(state, Answer) for state in self._states.values())
            self._past.append(
                _(
                    "{round}: {answered} of {asked} answered",
                    round=self._title,
                    answered=answered,
                    asked=len(self._asks),
                )
            )
        self._title, self._asks, self._states = title, asks, {}

    def note(self, step: str, state: TurnResult | str) -> None:
        self._states[step] = state

    @property
    def text(self) -> str:
        with speaking(self._language):  # a preview is drawn in the sender's task, not the run's
            lines = [f"**{self._title}**", *map(self._line, self._asks)]
        return paragraphs("\n".join(self._past), "\n".join(lines))

    def _line(self, ask: Ask) -> str:
        name = f"**{literal(ask.seat.name)}**"
        match self._states.get(ask.step, ""):
            case str(text):
                return f"⏳ {name} {_first_words(ask, text) or _('thinking…')}"
            case Answer(text=text):
                return f"✅ {name} {_first_words(ask, text)}"
            case failure:
                return f"⚠️ {literal(failure.notice)}"


def _first_words(ask: Ask, text: str) -> str:
    if ask.shape:
        return ""
    opening = without_workings(text[: 5 * FIRST_WORDS], unfinished=True)
    prose = "\n".join(line for line in opening.splitlines() if not line.startswith(("#", "🗳")))
    return literal(shorten(plain(prose), FIRST_WORDS))
