"""/decide --together: the founders' own picks, sealed until the advisers have voted."""

import re
from collections.abc import Mapping, Sequence

from bot.core.evidence import Frozen
from bot.core.language import _
from bot.core.posts import button, literal, paragraphs, rows
from bot.core.text import shorten
from bot.formats.chamber import Answer, Chamber, Question
from bot.formats.decide.frame import Frame
from bot.formats.outcome import Outcome
from bot.formats.sentences import plain_line

PICKING = "picking"  # the name of the wait for their picks
GO_ON = "go"
_CRUX = re.compile(r"^[\W_]*⚖\ufe0f?(.*)\n?", re.MULTILINE)


class FoundersPick(Frozen):
    """One founder's option, by its place in the frame, and their reason. Either may come first."""

    name: str
    option: int | None = None
    reason: str = ""


class Picks(Frozen):
    """Every founder's pick, by their id."""

    by_founder: Mapping[int, FoundersPick] = {}

    def of_option(self, position: int) -> list[FoundersPick]:
        return [pick for pick in self.by_founder.values() if pick.option == position]

    def reasons(self, options: Sequence[str]) -> dict[str, str]:
        """Each option's reasons, run together in an order that tells neither whose they are nor how many."""
        given = {option: sorted(pick.reason for pick in self.of_option(n)) for n, option in enumerate(options)}
        return {option: words for option, reasons in given.items() if (words := " ".join(" ".join(reasons).split()))}

    def disputed(self, options: Sequence[str]) -> list[str]:
        """The options that were picked, if there is more than one."""
        picked = [option for position, option in enumerate(options) if self.of_option(position)]
        return picked if len(picked) > 1 else []


class Unsealing(Frozen):
    """The record that ends the picking. Given it, `Chamber.keep` returns the picks as JSON."""


async def hear_founders(chamber: Chamber, frame: Frame) -> Picks:
    text = paragraphs(
        f"**{literal(frame.question)}**",
        "\n".join(f"- {literal(option)}" for option in frame.options),
        _("Each of you, pick one. Picks are sealed until the advisers have voted. I go on when all are in."),
    )
    keys = [button(shorten(option, 60), "own-pick", chamber.run_id, n) for n, option in enumerate(frame.options)]
    keys.append(button(_("💬 Give a reason in private"), "own-reason", chamber.run_id))
    await chamber.wait(PICKING, Question(text, {GO_ON: _("Go on")}, for_everyone=rows(keys, 1)))
    return Picks.model_validate_json(await chamber.keep("#unsealed", Unsealing()))


def without_crux(verdict: Answer) -> Answer:
    return verdict.model_copy(update={"text": _CRUX.sub("", verdict.text)})


def with_founders(outcome: Outcome, frame: Frame, picks: Picks, verdict: Answer) -> Outcome:
    """Add the founders' picks to the outcome and, if they differ, the fact that the chair says would settle it."""
    names = {option: [pick.name for pick in picks.of_option(n)] for n, option in enumerate(frame.options)}
    options = [option.model_copy(update={"founders": names[option.text]}) for option in outcome.options]
    crux = _CRUX.search(verdict.text) if picks.disputed(frame.options) else None
    return outcome.model_copy(update={"options": options, "crux": plain_line(crux[1]).strip(" :") if crux else ""})
