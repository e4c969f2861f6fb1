"""Which mode a document calls for, which lenses sit, and why."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Self

from bot.config.personas import Persona
from bot.core.errors import UserError, unknown
from bot.core.evidence import Document, Frozen
from bot.core.language import _, ngettext
from bot.core.text import shorten
from bot.formats.review.modes import FULL_TECHNICAL, MODES, PRESETS, SIZES, Size

CSO, LEGAL, FINANCE = "cso", "legal", "finance"

_KINDS = {
    "decision": ("ADR", "architecture decision record"),
    "gap_analysis": ("gap analysis",),
}
_DEAL = ("term sheet", "termsheet", "summary of terms", "liquidation preference", "valuation cap", "future equity")
_CLAUSES = ("governing law", "governed by the laws", "the parties agree", "in witness whereof", "indemnify", "hereby")
_CONTRACT = re.compile(
    r"(?<![^\W_])(?:SAFEs?|NDA|MSA|(?i:(?<!api.)(?<!data.)contracts?|agreements?|terms of service|contratos?|acuerdo))"
    r"(?![^\W_])|(?i:vertrag|vereinbarung|догов[іо]р|угод[аиуі]|контракт)"
)
_CHANGE = re.compile(r"([+\u2212–—-]) ?@?(\w[\w-]*)[\s,]*")


class Lineup(Frozen):
    """The mode, and who sits and why. The founder may change it before Start."""

    mode: str
    size: Size
    sitting: Mapping[str, str]  # each lens's id → why it sits
    order: Sequence[str]  # every lens that could sit
    aliases: Mapping[str, str]
    cso_stays: bool

    @property
    def ids(self) -> list[str]:
        return [lens for lens in self.order if lens in self.sitting]

    def named(self, name: str) -> str:
        """The id of the lens that a person means."""
        name = name.lower().removeprefix("@")
        for spelling in (name, name.replace("_", "-")):
            for lens in (spelling, self.aliases.get(spelling, "")):
                if lens in self.order:
                    return lens
        raise UserError(unknown("lens", shorten(name, 40), self.order))

    def adjusted(self, typed: str) -> Self:
        """The lineup after typed changes such as `+@pm -@qa`. Raises UserError unless all of them can be made."""
        changes = _CHANGE.findall(typed)
        if not changes or _CHANGE.sub("", typed).strip():
            raise UserError(_("Press Start, or change the board: +@qa adds that lens, and -@qa removes it."))
        sitting, (fewest, most) = dict(self.sitting), self.size
        for sign, name in changes:
            if sign == "+":
                sitting.setdefault(self.named(name), _("you added it"))
            else:
                sitting.pop(self.named(name), None)
        if self.cso_stays and CSO not in sitting:
            raise UserError(_("cso cannot leave an audit, or a decision that touches governance."))
        if len(sitting) < fewest:
            raise UserError(
                ngettext(
                    "This board needs at least {n} lens. Add another first.",
                    "This board needs at least {n} lenses. Add another first.",
                    fewest,
                )
            )
        if len(sitting) > most:
            raise UserError(
                ngettext(
                    "This board has room for {n} lens. Remove another first.",
                    "This board has room for {n} lenses. Remove another first.",
                    most,
                )
            )
        return self.model_copy(update={"sitting": sitting})


def select(lenses: Sequence[Persona], documents: Sequence[Document], focus: str, flags: Mapping[str, str]) -> Lineup:
    """Choose a review's mode and lenses. `--agents` outranks a preset, which outranks the words of the documents."""
    preset = PRESETS.get(flags.get("preset", ""))
    mode = flags.get("mode") or (preset.mode if preset else mode_of(documents, focus))
    text = "\n".join([focus, *(f"{document.name}\n{document.text}" for document in documents)])
    hits = {lens.id: mentions(lens.keywords, text) for lens in lenses}
    empty = Lineup(
        mode=mode,
        size=SIZES.get(_size_flag(flags) or (preset and preset.size) or "", MODES[mode].size),
        sitting={},
        order=[lens.id for lens in lenses],
        aliases={alias.lower(): lens.id for lens in lenses for alias in lens.aliases},
        cso_stays=mode == "audit" or (mode == "decision" and bool(hits[CSO])),
    )
    fewest, most = empty.size
    if "agents" in flags:
        sitting = {empty.named(name): _("you named it") for name in re.findall(r"[^\s,;@]+", flags["agents"])}
    elif preset:
        sitting = dict.fromkeys(preset.lenses, _("in {preset}", preset=flags["preset"]))
    else:
        needed = {lens: why for lens, why in _needed(documents, focus, text).items() if lens in hits}
        sitting = _called_for(hits, needed, most)
    if empty.cso_stays:
        sitting.setdefault(CSO, _("must sit on an audit") if mode == "audit" else _("this touches governance"))
    if len(sitting) > most:
        raise UserError(
            ngettext(
                "That makes {n} lens, and there is room for {most}. Name fewer with --agents, or add --extended.",
                "That makes {n} lenses, and there is room for {most}. Name fewer with --agents, or add --extended.",
                len(sitting),
                most=most,
            )
        )
    spare = [lens for lens in FULL_TECHNICAL.lenses if lens not in sitting]
    sitting |= dict.fromkeys(spare[: max(fewest - len(sitting), 0)], _("fills the board to {size}", size=fewest))
    return empty.model_copy(update={"sitting": sitting})


def mode_of(documents: Sequence[Document], focus: str = "") -> str:
    fitting = (mode for mode, words in _KINDS.items() if mentions(words, focus) or are_titled(words, documents))
    return next(fitting, "review")


def are_titled(words: Sequence[str], documents: Sequence[Document]) -> bool:
    """Whether most of the documents have one of the words in their name or title. Citing an ADR is not being one."""
    titled = [each for each in documents if mentions(words, f"{each.name}\n{title_of(each.text)}")]
    return 2 * len(titled) > len(documents)


def title_of(text: str) -> str:
    """The first line with words in it, after any front matter."""
    body = re.sub(r"(?s)\A---\n.*?\n---\n", "", text[:2000])
    return shorten(next(iter(re.findall(r"\w.*", body)), ""), 80)


def mentions(words: Iterable[str], text: str) -> Counter[str]:
    """Count how often each word occurs in the text, as a whole word or as its plural."""
    text, found = text.lower(), Counter[str]()
    for word in words:
        pattern = r"[\s_-]+".join(map(re.escape, word.lower().split())) + r"(?:e?s)?(?![^\W_])"
        starts = (match.start() for match in re.finditer(pattern, text))  # a look-behind would be far slower
        found[word] = sum(not text[start - 1 : start].isalnum() for start in starts)
    return +found


def _size_flag(flags: Mapping[str, str]) -> str | None:
    given = [size for size in SIZES if flags.get(size)]
    if len(given) > 1:
        raise UserError(_("--fast allows 2 to 5 lenses and --extended 5 to 12. Give one of them."))
    return next(iter(given), None)


def _needed(documents: Sequence[Document], focus: str, text: str) -> dict[str, str]:
    """The lenses that must sit, each with its reason: legal for a contract, and finance too for a deal."""
    titles = "\n".join([focus, *(f"{each.name}\n{title_of(each.text)}" for each in documents)])
    if mentions(_DEAL, text) or re.search(r"\bSAFE\b", titles.replace("_", " ")):
        return dict.fromkeys((LEGAL, FINANCE), _("these are the terms of a deal"))
    return {LEGAL: _("this is a contract")} if _CONTRACT.search(titles) or len(mentions(_CLAUSES, text)) > 1 else {}


def _called_for(hits: Mapping[str, Counter[str]], needed: Mapping[str, str], most: int) -> dict[str, str]:
    """Choose the lenses whose keywords occur, each with its reason, after cso and the `needed` ones.

    When too many match, those with the most different words sit.
    """
    matching = [lens for lens, found in hits.items() if found and lens != CSO and lens not in needed]
    ranked = sorted(matching, key=lambda lens: (-len(hits[lens]), -hits[lens].total()))[: most - 1 - len(needed)]
    reasons = {lens: _("mentions {words}", words=", ".join(dict(hits[lens].most_common(3)))) for lens in ranked}
    return {CSO: _("sits by default"), **needed, **reasons}
