"""The setup wizard's questions. Its whole state is the answers so far, in the order they were given."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from bot.routing.seating import PRESETS

Answers = Mapping[str, Any]
Options = Sequence[tuple[str, Any]]  # label, value

TYPED = "#typed"
ROLE_KEYS = {"scholar_model": "Scholar", "engineer_model": "Engineer", "muse_model": "Muse"}
MODES = (("One model for all", "one"), ("One model per role", "each"), ("A preset", "preset"))
ROUND2 = (("Always", True), ("Quick by default", False), ("Ask each time", "ask"))
LANGUAGES = (("English", "en"), ("Deutsch", "de"), ("Español", "es"), ("Other", TYPED), ("Follow the question", "auto"))
LOGS = (("Save to memory/roundtable/", True), ("No logs", False))


@dataclass(frozen=True)
class Step:
    key: str
    number: int
    question: str
    options: Options
    typed: str = ""  # what to ask when the answer is to be typed


def steps(answers: Answers, models: Options) -> Iterator[Step]:
    yield Step("mode", 1, "How do you want to choose the models?", MODES)
    models, typed = [*models, ("Another", TYPED)], "Type the model as provider/model."
    match answers.get("mode"):
        case "one":
            yield Step("model", 1, "Which model for all three seats?", models, typed)
        case "each":
            yield from (Step(key, 1, f"Which model for the {role}?", models, typed) for key, role in ROLE_KEYS.items())
        case "preset":
            presets = [
                (f"{name}: {', '.join(dict.fromkeys(seats))}", name) for name, seats in PRESETS.items() if all(seats)
            ]
            yield Step("preset", 1, "Which preset?", presets)
    yield Step("round2", 2, "Should the seats cross-examine each other? It takes seven turns instead of four.", ROUND2)
    yield Step("language", 3, "Which language should answers be in?", LANGUAGES, "Type the language.")
    yield Step("log_sessions", 4, "Save each session as a file? Audit rows are kept either way.", LOGS)


def current(answers: Answers, models: Options) -> Step | None:
    """None once only Save is left."""
    return next((step for step in steps(answers, models) if step.key not in answers), None)


def settings_of(answers: Answers) -> dict[str, Any]:
    """In the keys of config.json."""
    models = {key: answers.get(key) or answers.get("model") for key in ROLE_KEYS}
    rest = {key: answers[key] for key in ("round2", "language", "log_sessions")}
    return {"defaults": models | rest, "presets": {"default_preset": answers["preset"]} if "preset" in answers else {}}


def summary(answers: Answers) -> list[str]:
    def label(options: Options, key: str) -> str:
        return next((text for text, value in options if value == answers[key]), str(answers[key]))

    chosen = settings_of(answers)["defaults"]
    models = (
        [f"Preset: {answers['preset']}"] if "preset" in answers else [f"{r}: {chosen[k]}" for k, r in ROLE_KEYS.items()]
    )
    return [
        *models,
        f"Round 2: {label(ROUND2, 'round2')}",
        f"Language: {label(LANGUAGES, 'language')}",
        f"Logs: {label(LOGS, 'log_sessions')}",
    ]
