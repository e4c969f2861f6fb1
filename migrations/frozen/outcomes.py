"""Reads what releases 0.1.0 and 0.2.0 stored of a run into an outcome. It must never change with the bot."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from statistics import mean, median
from typing import Any

Data = dict[str, Any]

SIDES = {"🟢": "for", "🔴": "against", "🟡": "conditional", "⚪": "no side"}
OPPOSITES = {"for": "against", "against": "for"}


@dataclass
class StoredRun:
    """A run's row, its checkpoints, its turns' audit metadata and its report."""

    format: str
    question: str
    conclusion: str
    saved: Data = field(default_factory=dict)
    audit: Data = field(default_factory=dict)
    report_name: str = ""
    report: str = ""

    @cached_property
    def answers(self) -> Data:
        return {step: self.saved[step] for step in self.audit if "text" in self.saved.get(step, {})}

    @cached_property
    def summary(self) -> Data:
        return dict(self.saved.get("#summary", {}).get("value") or {"positions": [], "options": []})

    def at(self, stage: str) -> Data:
        return {step: answer["text"] for step, answer in self.answers.items() if step.startswith(f"{stage}/")}

    def name(self, step: str) -> str:
        """A debate's guest goes by its description."""
        seat, advocates = self.saved[step]["seat"], self.saved.get("#request", {}).get("advocates", ())
        angle = next((each.get("angle") for each in advocates if each["seat"]["id"] == seat["id"]), "")
        return str(angle[:40] if angle else seat["name"])

    def of(self, step: str, **fields: Any) -> Data:
        """A position, a speech or a mark."""
        return {"step": step, "name": self.name(step), **fields}


def outcome_of(run: StoredRun) -> Data:
    """As far as what was stored allows. A run that cannot be read in its format's way keeps its words."""
    general = _general(run)
    readers = {"council": _council, "decide": _decide, "debate": _debate, "roundtable": _roundtable, "review": _review}
    try:
        own = readers.get("council" if "synthesis" in run.answers else run.format, _clerical)(run)
    except (LookupError, ValueError, TypeError, AttributeError):
        own = {}
    speeches = {each["step"]: each for each in (*general["speeches"], *own.get("speeches", ()))}
    return general | own | {"speeches": list(speeches.values()), "marks": [*own.get("marks", ()), *general["marks"]]}


def _general(run: StoredRun) -> Data:
    marks = [run.of(step, kind="absent") for step in run.audit if "cause" in run.saved.get(step, {})]
    for step, answer in run.answers.items():
        wrong = (figure for figure in answer.get("figures", ()) if figure.get("should_be"))
        marks += [run.of(step, kind="miscalculated", subject=f["written"], result=f["should_be"]) for f in wrong]
        marks += [run.of(step, kind="cut_off")] if answer.get("cut_off") else []
    return {
        "question": run.summary.get("question", run.question),
        **_verdict(_for_people(run.conclusion)),
        "step": run.summary.get("step") or next(reversed(run.answers), ""),
        "options": run.summary["options"],
        "choice": next((option["text"] for option in run.summary["options"] if option["chosen"]), ""),
        "speeches": [run.of(step, text=_for_people(answer["text"])) for step, answer in run.answers.items()],
        "marks": marks,
        "replies": list(_replies(run)),
        "missing": run.summary.get("missing", []),
    }


def _replies(run: StoredRun) -> Iterator[Data]:
    for name, saved in sorted(run.saved.items()):
        asker = {"missing": "frame", "clarification": "motion"}.get(name) or name.removesuffix("/reply")
        if asker != name and asker in run.answers and saved["value"] != "skip":
            asked = _fields(run.answers[asker]["text"])
            question = " ".join(asked["missing"]) if "missing" in asked else asked.get("question")
            yield {"question": question or "", "reply": saved["value"]}


def _clerical(run: StoredRun) -> Data:
    given = [_fields(answer["text"]) for answer in run.answers.values()]
    if run.format == "poll":
        return {"conclusion": f"{round(median(each['percent'] for each in given))}%", "step": ""}
    if run.format == "minutes":
        return {"conclusion": given[0]["decision"], "reasons": _literal(given[0]["rationale"])}
    return {}


def _council(run: StoredRun) -> Data:
    chair, named = _stance(run, "synthesis"), {each["step"] for each in run.summary["positions"] if each["dissents"]}
    positions = [_stance(run, step) for step in run.answers if step not in ("synthesis", "frame")]
    for position in positions:
        if position["step"] in named or position["vote"] == OPPOSITES.get(chair["vote"]):
            opening = _verdict(run.answers[position["step"]]["text"])["conclusion"]
            position["dissent"] = " ".join(dict.fromkeys([opening, position["words"]]))
    return {"positions": positions, "chair": chair}


def _stance(run: StoredRun, step: str) -> Data:
    text = run.answers[step]["text"].strip()
    side, words = _side("\n".join(reversed(text.splitlines()[-3:])))
    return run.of(step, vote=side, words=words or _verdict(text)["conclusion"])


def _decide(run: StoredRun) -> Data:
    positions, speeches = [], []
    for each in run.summary["positions"]:
        prose = _for_people(run.answers[each["step"]]["text"])
        reason = _verdict(_verdict(prose)["reasons"])["conclusion"] or each["words"]
        positions.append(run.of(each["step"], vote=each["ranking"][0], words=reason, dissent=reason * each["dissents"]))
        speeches.append(run.of(each["step"], text=prose, ranking=each["ranking"]))
    counted = {each["step"] for each in positions}
    marks = [run.of(step, kind="unreadable") for step in run.at("ballot") if step not in counted]
    winner, chosen = run.audit["verdict"]["winner"], run.audit["verdict"]["choice"]
    if not winner:
        marks.insert(0, run.of("verdict", kind="split", subject=chosen or ""))
    elif chosen != winner:
        marks.insert(0, run.of("verdict", kind="overruled" if chosen else "chair_unread", subject=winner))
    frame = _fields(run.answers["frame"]["text"])
    speeches.append(run.of("frame", text=_listed(frame["question"], *frame["options"], *frame["facts"])))
    return {"positions": positions, "speeches": speeches, "marks": marks}


def _debate(run: StoredRun) -> Data:
    cases, speeches, marks = run.at("position"), [], []
    places = defaultdict(list)
    for step, text in run.at("review").items():
        seats = {letter: f"position/{seat}" for letter, seat in run.audit[step]["letters"].items()}
        own, names = step.replace("review/", "position/"), {letter: run.name(each) for letter, each in seats.items()}
        ranked = [seats.get(letter) for letter in re.findall(r"\b[A-E]\b", text.partition("🏆")[2])]
        if len(set(ranked)) < len(ranked) or {*ranked, own} != set(seats.values()):
            marks.append(run.of(step, kind="unranked"))
            ranked = []
        for place, other in enumerate(each for each in ranked if each != own):
            places[other].append(place)
        quote = re.search(r"(?m)^\s*>(.+)|[\"“„«](.+?)[\"”“»]", text)
        if quote and not any(_occurs(quote[1] or quote[2], case) for other, case in cases.items() if other != own):
            marks.append(run.of(step, kind="unverified_quote", subject=_plain(quote[1] or quote[2])))
        words = re.sub(r"(?m)^.*🏆.*", "", text) if ranked else text
        for letter, name in names.items():
            words = words.replace(f"[{letter}]", _literal(name))
        speeches.append(run.of(step, text=words.strip(), ranking=[run.name(str(each)) for each in ranked]))

    verdict = _for_people(run.answers["verdict"]["text"])
    fate, means = _side(verdict)[0], {seat: mean(given) for seat, given in places.items()}
    positions = []
    for step, text in cases.items():
        first, last = _side(text), _side(run.at("review").get(step.replace("position/", "review/"), ""))
        side, words = last if last[0] else first
        position = run.of(step, vote=side or "no side", first_vote=first[0] * (first[0] != side), words=words)
        position["rank"] = 1 + sum(other < means[step] for other in means.values()) if step in means else None
        positions.append(position | {"dissent": words * (side == OPPOSITES.get(fate))})
    motion = run.summary.get("question") or _plain(run.conclusion.partition("\n")[0]).removeprefix("Motion: ")
    return _verdict(verdict) | {
        "question": motion,
        "fate": fate,
        "choice": motion * (fate == "for"),
        "positions": positions,
        "speeches": speeches,
        "marks": marks,
    }


def _roundtable(run: StoredRun) -> Data:
    def page(url: str) -> str:
        return re.sub(r"^https?://(www\.)?|/?(#.*)?$", "", url)

    found = {page(source["url"]) for each in run.answers.values() for source in (*each["found"], *each["cited"])}
    marks = []
    for step, answer in run.answers.items():
        written = re.findall(r"https?://(?:[^\s<>()\[\]\"`*]|\([^\s()]*\))+", answer["text"])
        addresses = dict.fromkeys(url.rstrip(".,;:!?'”»") for url in written)
        marks += [run.of(step, kind="unverified_source", subject=url) for url in addresses if page(url) not in found]
    if "r1/scholar" in run.answers and not run.saved["#request"]["searches"]:
        marks.append(run.of("r1/scholar", kind="unsearched"))
    positions = []
    for step, text in run.at("r2").items():
        side, words = _side(text)
        positions.append(run.of(step, vote=side, words=words, dissent=words * (side in ("against", "conditional"))))
    first_views = [run.of(each["step"], words=each["words"]) for each in run.summary["positions"]]
    return {"positions": positions or first_views, "marks": marks}


def _review(run: StoredRun) -> Data:
    opening, _, reasons = run.conclusion.partition("\n")
    label, _, subject = _plain(opening).partition(" · ")
    lettered = [option for text in run.at("options").values() for option in _fields(text)["options"]]
    options = dict(zip("ABCDEFGH", lettered, strict=False))
    report, speeches, marks = run.report.replace("\\", ""), [], []
    positions = {}

    def quoted(step: str, quoting: Data) -> str:
        """The report, which has every quote, gives one that code did not find a bold note in place of a file."""
        quote = " ".join(quoting["quote"].split())
        if quote and f"“{quote}” (**" in report:
            marks.append(run.of(step, kind="unverified_quote", subject=quote))
        return quote and f"“{quote}”"

    for step, text in run.at("analysis").items():
        said = _fields(text)
        vote, findings = options.get(said["verdict"], said["verdict"]), said["findings"]
        positions[step.partition("/")[2]] = run.of(step, vote=vote, words=said["summary"])
        marks += [run.of(step, kind="unquoted", subject=each["title"]) for each in findings if not each["quote"]]
        lines = [
            f"{f['severity']}: {f['title']}. {f['detail']} {quoted(step, f)} → {f['recommendation']}" for f in findings
        ]
        for part in ("risks", "conditions", "assessments", "components", "dimensions"):
            lines += [" · ".join(_strings(each)) for each in said.get(part, ())]
        speeches.append(run.of(step, text=_listed(f"{vote} · {said['score']:g}/10. {said['summary']}", *lines)))
    for step, text in (run.at("round1") | run.at("round2") | run.at("round3")).items():
        said, position = _fields(text), positions[step.partition("/")[2]]
        moves = [
            f"{each['move']}: {each['evidence']} {each['position']} {quoted(step, each)}" for each in said["replies"]
        ]
        speeches.append(run.of(step, text=_listed("", *moves)))
        conceded = (each["evidence"] for each in said["replies"] if each["move"] == "CONCEDE")
        marks += [run.of(step, kind="conceded", subject=evidence) for evidence in conceded]
        if (vote := options.get(said["verdict"], said["verdict"])) and vote != position["vote"]:
            words = " ".join(each["evidence"] for each in said["replies"])
            position |= {"first_vote": position.get("first_vote", position["vote"]), "vote": vote, "words": words}
    for step, text in run.at("consolidation").items():
        speeches.append(run.of(step, text=_listed("", *(each["topic"] for each in _fields(text)["conflicts"]))))

    dissenting = {each["step"] for each in run.summary["positions"] if each["dissents"]}
    for position in positions.values():
        differs = not options and position["vote"].partition("_WITH")[0] != label.partition("_WITH")[0]
        position["dissent"] = position["words"] * (position["step"] in dissenting or differs)
    return {
        "conclusion": run.summary.get("conclusion") or f"{label}: {subject}",
        "reasons": reasons.strip(),
        "next_steps": [],
        "step": next(iter(run.at("consolidation")), ""),
        "positions": list(positions.values()),
        "speeches": speeches,
        "marks": marks,
        "report": run.report_name,
    }


# Prose.

_ABBREVIATION = r"(?<!\bInc)(?<!\bLtd)(?<!\bCorp)(?<!\bCo)(?<!\bDr)(?<!\bM[rs])(?<!\bvs)(?<!\b\w)"
_OPENING = re.compile(
    rf"\*\*(?:(?!\*\*).){{12,}}[.!?]\*\*(?!\s[a-z])|.{{12,}}?{_ABBREVIATION}[.!?]\**(?= [^a-zа-я])|.*"
)
_NUMBERED = re.compile(r"(?m)^(?P<label>.{0,40}:\**\n+)?(?P<items>1[.)] .*\n(?:\n?(?!1\D)\d+[.)] .*\n| +\S.*\n)*)")
_NO_STEPS = re.compile(r"(?i)ris[kiq]|riesgo|ризик|reason|why|objection")


def _verdict(markdown: str) -> Data:
    lines = markdown.strip().splitlines()
    if len(lines) > 1 and lines[-1].lstrip("*_ ")[:1] in SIDES:
        lines.pop()
    while len(lines) > 1 and re.fullmatch(r"#.*|.*:\**|\W*", lines[0]):
        lines.pop(0)
    first = lines[0].strip(f" {''.join(SIDES)}\ufe0f") if lines else ""
    opening = next(_OPENING.finditer(first))[0]
    rest = "\n".join([first[len(opening) :], *lines[1:], ""])
    listed = next((each for each in _NUMBERED.finditer(rest) if not _NO_STEPS.search(each["label"] or "")), None)
    return {
        "conclusion": _plain(opening),
        "reasons": (rest.replace(listed[0], "", 1) if listed else rest).strip(),
        "next_steps": [_plain(step) for step in re.split(r"(?m)^\d+[.)] ", listed["items"])[1:]] if listed else [],
    }


def _side(text: str) -> tuple[str, str]:
    """That of the first line with one mark, and the line's words."""
    for line in text.splitlines():
        if len(marks := set(line) & set(SIDES)) == 1:
            return SIDES[marks.pop()], _plain(line)
    return "", ""


def _for_people(text: str) -> str:
    if fields := _fields(text):
        return _listed("", *_strings(fields))
    return re.sub(r"(?m)^[*_ ]*[🧹↩🗂].*\n?|[*_` ]*🗳.*", "", text).strip()


def _fields(text: str) -> Data:
    try:
        return dict(json.loads(text)) if text.startswith("{") else {}
    except ValueError:
        return {}


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
    elif value and not isinstance(value, bool):
        yield str(value)


def _listed(opening: str, *items: str) -> str:
    return "\n".join([_literal(opening), "", *(f"- {_literal(item)}" for item in items)]).strip()


def _literal(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<&~|]", r"\\\g<0>", " ".join(text.split()))


def _plain(markdown: str) -> str:
    text = re.sub(r"\[([^\[\]]+)\]\(<?([^\s>]+)>?\)", r"\1 (\2)", markdown)
    text = re.sub(rf"\\(\W|_)|\*\*|`|(?<!\w)\*|\*(?!\w)|[{''.join(SIDES)}\ufe0f]", lambda found: found[1] or "", text)
    return " ".join(text.split())


def _occurs(quote: str, source: str) -> bool:
    letters = re.sub(r"[\W_]", "", source.casefold())
    return all(re.sub(r"[\W_]", "", part) in letters for part in re.split(r"\.{3}|…", quote.casefold()))
