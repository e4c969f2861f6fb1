"""The setup wizard's questions. Its whole state is the answers so far, in the order they were given."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from bot.core.language import N_, _
from bot.core.money import dollars
from bot.intake.seating import PRESETS
from bot.models.calls import Model
from bot.models.catalog import Catalog

Answers = Mapping[str, Any]
Options = Sequence[tuple[str, Any]]  # label, value

TYPED = "#typed"
MOST_ALIASES = 24  # each option gets a letter
ROLES = {
    "scholar_model": (N_("Which model for the Scholar?"), N_("Scholar: {model}")),
    "engineer_model": (N_("Which model for the Engineer?"), N_("Engineer: {model}")),
    "muse_model": (N_("Which model for the Muse?"), N_("Muse: {model}")),
}
MODES = ((N_("One model for all"), "one"), (N_("One model per role"), "each"), (N_("A preset"), "preset"))
ROUND2 = ((N_("Always"), True), (N_("Quick by default"), False), (N_("Ask each time"), "ask"))
LANGUAGES = (("English", "en"), ("Deutsch", "de"), ("Español", "es"))
LOGS = ((N_("Save to memory/roundtable/"), True), (N_("No logs"), False))


@dataclass(frozen=True)
class Step:
    """One question. A button holds its option's index, so an option that is not offered stays, with no label."""

    key: str
    number: int
    question: str
    options: Options
    typed: str = ""  # what to ask when the answer is to be typed


def steps(answers: Answers, models: Catalog) -> Iterator[Step]:
    yield Step("mode", 1, _("How do you want to choose the models?"), _spoken(MODES))
    match answers.get("mode"):
        case "one":
            yield _model_step("model", _("Which model for all three seats?"), models)
        case "each":
            for key, (question, _chosen) in ROLES.items():
                yield _model_step(key, _(question), models)
        case "preset":
            yield _preset_step(models)
    question = _("Should the seats cross-examine each other? It takes seven turns instead of four.")
    yield Step("round2", 2, question, _spoken(ROUND2))
    yield Step("language", 3, _("Which language should answers be in?"), _languages(), _("Type the language."))
    yield Step("log_sessions", 4, _("Save each session as a file? Audit rows are kept either way."), _spoken(LOGS))


def current(answers: Answers, models: Catalog) -> Step | None:
    """The first unanswered step, or None once only Save is left."""
    return next((step for step in steps(answers, models) if step.key not in answers), None)


def defaults_of(answers: Answers) -> dict[str, Any]:
    """The answers as a chat's defaults, under the keys of config.json."""
    models = {key: answers.get(key) or answers.get("model") for key in ROLES}
    return models | {key: answers[key] for key in ("round2", "language", "log_sessions")}


def summary(answers: Answers) -> list[str]:
    def label(options: Options, key: str) -> str:
        return next((text for text, value in options if value == answers[key]), str(answers[key]))

    if "preset" in answers:
        models = [_("Preset: {preset}", preset=answers["preset"])]
    else:
        models = [_(chosen, model=defaults_of(answers)[key]) for key, (_question, chosen) in ROLES.items()]
    return [
        *models,
        _("Round 2: {choice}", choice=label(_spoken(ROUND2), "round2")),
        _("Language: {choice}", choice=label(_languages(), "language")),
        _("Logs: {choice}", choice=label(_spoken(LOGS), "log_sessions")),
    ]


def _model_step(key: str, question: str, models: Catalog) -> Step:
    aliases = list(models.aliases)[:MOST_ALIASES]
    usable = {alias: models.get(alias) for alias in aliases if models.usable(alias)}
    options = [(_priced(alias, usable[alias]) if alias in usable else "", alias) for alias in aliases]
    options.append((_("Another"), TYPED))
    if (default := models.default()) not in usable.values():
        options.append((_priced(default.name, default), default.name))
    prices = _("These have a key. Prices are for a million tokens, read / written.")
    return Step(key, 1, f"{question}\n{prices}", options, _("Type the model as provider/model."))


def _preset_step(models: Catalog) -> Step:
    """The step that offers the presets, each with the models that it would really seat.

    A model with no key gives way to the default.
    """
    default = models.default()
    options: list[tuple[str, str]] = []
    seated: dict[str, Model] = {}
    for name, aliases in PRESETS.items():
        if not all(aliases):
            continue
        keyed = {alias: models.get(alias) for alias in aliases if models.usable(alias)}
        if keyed and len(keyed) < len(set(aliases)) and default not in keyed.values():
            keyed[default.name] = default
        options.append((f"{name}: {', '.join(keyed)}" if keyed else "", name))
        seated |= keyed
    if not seated:
        return Step("preset", 1, _("No preset's models have a key. Go back and choose a model."), options)
    prices = [_priced(name, model) for name, model in seated.items()]
    question = _("Which preset? Prices are for a million tokens, read / written.")
    return Step("preset", 1, "\n".join([question, *prices]), options)


def _priced(name: str, model: Model) -> str:
    if model.price.free:
        return _("{model} · free", model=name)
    return f"{name} · {dollars(model.price.input)} / {dollars(model.price.output)}"


def _languages() -> Options:
    return [*LANGUAGES, (_("Other"), TYPED), (_("Follow the question"), "auto")]


def _spoken(options: Options) -> Options:
    return [(_(label), value) for label, value in options]
