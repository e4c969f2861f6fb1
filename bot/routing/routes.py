"""The registry of handlers: commands, buttons, prompts and the rest. `bot/commands/catalog.py` lists their modules."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from bot.core.errors import UserError, nearest
from bot.core.language import _, translated
from bot.formats.chamber import Format
from bot.routing.flags import Flag
from bot.runs.services import Keeper

Handler = Callable[..., Awaitable[None]]  # of an event
Duty = Callable[..., Awaitable[None]]  # of the services
F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True)
class Command:
    """A slash command, with what /help and the menu say of it."""

    name: str
    message: str  # marked with N_
    handler: Handler
    usage: str = ""
    flags: Sequence[Flag] = ()
    values: Mapping[str, str] = field(default_factory=dict)  # for the placeholders in `message`

    @property
    def about(self) -> str:
        """What it does, in the language being spoken."""
        return _(self.message, **{key: translated(words) for key, words in self.values.items()})


@dataclass
class Routes:
    """The handlers of one module, or of them all, by what they answer to."""

    formats: list[Format[Any]] = field(default_factory=list)
    commands: dict[str, Command] = field(default_factory=dict)
    sections: dict[str, list[Command]] = field(default_factory=dict)  # the same, as /help groups them
    without_a_command: list[str] = field(default_factory=list)  # personas whose id is one of the bot's commands
    buttons: dict[str, Handler] = field(default_factory=dict)
    prompts: dict[str, Handler] = field(default_factory=dict)
    replies: dict[str, Handler] = field(default_factory=dict)
    entries: dict[str, Handler] = field(default_factory=dict)
    keepers: dict[type, Keeper] = field(default_factory=dict)
    duties: list[Duty] = field(default_factory=list)
    urgent: dict[type, Duty] = field(default_factory=dict)  # duties that this signal calls for at once

    def command(self, name: str, about: str, usage: str = "", flags: Sequence[Flag] = ()) -> Callable[[F], F]:
        def register(handler: F) -> F:
            _add(self.commands, {name: Command(name, about, handler, usage, flags)})
            return handler

        return register

    def button(self, action: str) -> Callable[[F], F]:
        """Register a button's handler. It is called with the event, then the button's arguments as strings."""
        return _registering(self.buttons, action)

    def prompt(self, kind: str) -> Callable[[F], F]:
        """Register the handler of text typed at a prompt. It gets the event, then the prompt's data as keywords."""
        return _registering(self.prompts, kind)

    def reply(self, kind: str) -> Callable[[F], F]:
        """Register the handler of replies, however late, to a message named `kind/…`.

        It is called with the event, then the name's other parts.
        """
        return _registering(self.replies, kind)

    def entry(self, kind: str) -> Callable[[F], F]:
        """Register the handler of a due entry of the schedule. It gets an event in its author's name, and the entry."""
        return _registering(self.entries, kind)

    def keeper(self, record: type) -> Callable[[F], F]:
        """Register what stores a format's records of this type. It gets a transaction, the run and the record."""
        return _registering(self.keepers, record)

    def duty(self, duty: F) -> F:
        """Register a function to be called about once a minute, on one worker. It must be harmless to repeat."""
        self.duties.append(duty)
        return duty

    def no_such_command(self, name: str) -> UserError:
        if guess := nearest(name, self.commands):
            return UserError(
                _("There is no /{name}. Did you mean /{guess}? /help lists the commands.", name=name, guess=guess)
            )
        return UserError(_("There is no /{name}. /help lists the commands.", name=name))

    def in_terminal(self) -> dict[str, Format[Any]]:
        """The formats that have a terminal command, by its name."""
        return {format.terminal: format for format in self.formats if format.terminal}

    def include(self, other: "Routes") -> None:
        self.formats += other.formats
        self.duties += other.duties
        for table in ("commands", "buttons", "prompts", "replies", "entries", "keepers", "urgent"):
            _add(getattr(self, table), getattr(other, table))


def _registering(table: dict[Any, Any], key: object) -> Callable[[F], F]:
    def register(handler: F) -> F:
        _add(table, {key: handler})
        return handler

    return register


def _add(table: dict[Any, Any], more: dict[Any, Any]) -> None:
    if twice := table.keys() & more.keys():
        raise ValueError(f"routed twice: {twice}")
    table.update(more)
