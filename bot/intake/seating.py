"""Which model each seat gets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from bot.config.personas import Persona, Seat
from bot.core.errors import UserError
from bot.core.language import N_, _
from bot.models.calls import Model
from bot.models.catalog import NoKey
from bot.routing.event import Services
from bot.routing.flags import Flag
from bot.tools.toolbox import allows

DEFAULT = ""  # stands for COUNCIL_MODEL

# Scholar, Engineer, Muse. Other formats deal these out in turn, and their chair takes the third.
PRESETS = {
    "cheap": ("haiku", "haiku", "haiku"),
    "balanced": ("codex", "codex", "sonnet"),
    "premium": ("opus", "opus", "opus"),
    "diverse": ("codex", "sonnet", "opus"),
    "single": (DEFAULT, DEFAULT, DEFAULT),
}
TIERS = {"low": "cheap", "medium": "balanced", "high": "premium"}
CHAIR = 2
COFOUNDER = "cofounder"

BUDGET = Flag("budget", N_("A price tier. It outranks every other choice of model."), "TIER", tuple(TIERS))
PRESET = Flag("preset", N_("A set of models."), "NAME", tuple(PRESETS))
ALL = Flag("all", N_("One model for every seat: an alias or provider/model."), "MODEL")
MODEL_FLAGS = (BUDGET, PRESET, ALL)


@dataclass(frozen=True)
class Pick:
    """A model that is wanted for a seat, before keys and the budget have had their say."""

    model: str
    named: bool = True  # by a person, so it is used as it is or not at all


def named(model: str | None) -> Pick | None:
    return Pick(model) if model else None


def from_preset(preset: str | None, position: int) -> Pick | None:
    return Pick(PRESETS[preset][position % 3], named=False) if preset in PRESETS else None


def by_flags(flags: Mapping[str, str], position: int) -> Pick | None:
    tier = TIERS.get(flags.get("budget", ""))
    return from_preset(tier or flags.get("preset"), position) or named(flags.get("all"))


@dataclass
class Seating:
    """Seats personas for one request, by its flags and its asker's rights."""

    services: Services
    flags: Mapping[str, str]
    owner: bool
    notes: list[str] = field(default_factory=list)  # plain text, for whoever asked
    _own_model: str | None = None  # of the run that this request goes on from

    def __post_init__(self) -> None:
        for flag in ("all", "scholar", "engineer", "muse"):  # a slip is reported even where it is outranked
            if flag in self.flags:
                self.check(self.flags[flag])

    def check(self, name: str) -> Model:
        """Look up a model that someone typed into a chat. Raises UserError for a local one that is not the default."""
        model = self.services.models.describe(name)
        if model.local and model != self.services.models.default():
            raise UserError(
                _("A local/ model can be chosen only with COUNCIL_MODEL, since it downloads to the server.")
            )
        return model

    def go_on_from(self, models: Sequence[str]) -> None:
        """Stay on the earlier run's model if none of its `models` was hosted.

        What that run read must not reach a hosted model unasked.
        """
        if models and all(map(self._is_own, models)):
            self._own_model = models[-1]

    def seat(self, persona: Persona, position: int = 0) -> Seat:
        """Seat a persona on the model that the flags choose, else its file's, else the default."""
        return self.seat_on(persona, by_flags(self.flags, position) or self._unflagged(persona))

    def cofounder(self) -> Seat:
        return self.seat(self.services.personas["council"][COFOUNDER], CHAIR)

    def seat_on(self, persona: Persona, pick: Pick | None, *, to_search: bool = False) -> Seat:
        return self._permitted(persona.on(self._within_budget(self._model(pick, to_search)).name))

    def again(self, seat: Seat) -> Seat:
        """Reseat a seat of an earlier run, under today's limits and this asker's rights."""
        model = self._within_budget(self._model(Pick(seat.model, named=False), to_search=False))
        return self._permitted(seat.model_copy(update={"model": model.name}))

    def _unflagged(self, persona: Persona) -> Pick | None:
        if not self._own_model:
            return named(persona.model)
        usual = self.services.models.describe(persona.model) if persona.model else self.services.models.default()
        if persona.model and usual.provider.own:
            return named(persona.model)
        if usual.name != self._own_model:
            self._note(_("This stays on {model}, your own server, like the run before it.", model=self._own_model))
        return named(self._own_model)

    def _is_own(self, model: str) -> bool:
        provider = self.services.models.providers.get(model.partition("/")[0])
        return not provider or provider.own  # only one from config.json can have gone since

    def _permitted(self, seat: Seat) -> Seat:
        if self.owner:
            return seat
        own_tools = tuple(name for name in self.services.tools.own_names if allows(seat.tools, name))
        return seat.model_copy(update={"tools": own_tools})  # MCP servers are for owners

    def _model(self, pick: Pick | None, to_search: bool) -> Model:
        models, default = self.services.models, self.services.models.default()
        if not pick or pick.model == DEFAULT:
            return default
        try:
            model = models.get(pick.model)
        except NoKey:
            if pick.named:
                raise
            self._note(
                _("There is no key for {model}, so {other} takes its place.", model=pick.model, other=default.name)
            )
            return default
        if to_search and not pick.named and not model.searches and default.searches:
            self._note(_("{model} cannot search the web, so {other} does that.", model=pick.model, other=default.name))
            return default
        return model

    def _within_budget(self, model: Model) -> Model:
        tier, models = self.services.config.defaults.max_budget, self.services.models
        if not tier:
            return model
        in_tier = [models.describe(alias) for alias in reversed(PRESETS[TIERS[tier]])]
        ceiling = max(each.price.output for each in in_tier)
        if model.price.output <= ceiling:
            return model
        for other in (*in_tier, models.default()):
            if other.provider.ready and other.price.output <= ceiling:
                self._note(
                    _(
                        "max_budget is {tier}, so {other} replaces {model}.",
                        tier=tier,
                        other=other.name,
                        model=model.name,
                    )
                )
                return other
        raise UserError(
            _(
                "{model} costs more than max_budget ({tier}) allows, and no cheaper model has a key.",
                model=model.name,
                tier=tier,
            )
        )

    def _note(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)
