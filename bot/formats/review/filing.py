"""A report as it is kept, and as it is handed to a chat."""

from bot.core.evidence import Frozen
from bot.core.language import N_, _, ngettext
from bot.core.posts import File, Post, button
from bot.formats.review.wording import line

DRAFT = "draft"
NEXT = {DRAFT: "validated", "validated": "approved", "approved": "archived"}
STALE_DAYS = 90

# A file's caption is never edited, so its button shows the status.
_LABELS = {
    DRAFT: N_("Draft → Validate"),
    "validated": N_("Validated → Approve"),
    "approved": N_("Approved → Archive"),
    "archived": N_("Archived"),
}


class Report(Frozen):
    """A review's full report, in Markdown."""

    title: str
    verdict: str
    markdown: str

    def post(self, name: str, status: str = DRAFT, age_days: int = 0) -> Post:
        """The file, with the button that takes it to its next status."""
        stale = staleness(age_days)
        state = _("**Status:** {status}", status=status_in_words(status))
        text = f"# {name}: {line(self.title)}\n\n- {state}{stale}\n{self.markdown}"
        return Post(
            text=f"**{name}**{stale}\n{line(self.title)}: {self.verdict}",
            file=File(name=f"{name}.md", data=text.encode()),
            buttons=[[button(_(_LABELS[status]), "advance", name, status)]],
        )


def staleness(age_days: int) -> str:
    return " · " + ngettext("stale, {n} day old", "stale, {n} days old", age_days) if age_days >= STALE_DAYS else ""


def status_in_words(status: str) -> str:
    return {DRAFT: _("draft"), "validated": _("validated"), "approved": _("approved"), "archived": _("archived")}[
        status
    ]
