"""A report as it is kept, and as it is handed to a chat."""

from bot.core.evidence import Frozen
from bot.core.posts import File, Post, button
from bot.formats.review.wording import line

DRAFT = "draft"
NEXT = {DRAFT: "validated", "validated": "approved", "approved": "archived"}
STALE_DAYS = 90

# A file's caption is never edited, so its button shows the status.
_LABELS = {
    DRAFT: "Draft → Validate",
    "validated": "Validated → Approve",
    "approved": "Approved → Archive",
    "archived": "Archived",
}


class Report(Frozen):
    title: str
    verdict: str
    markdown: str

    def post(self, name: str, status: str = DRAFT, age_days: int = 0) -> Post:
        """The file, with the button that takes it to its next status."""
        stale = staleness(age_days)
        text = f"# {name}: {line(self.title)}\n\n- **Status:** {status}{stale}\n{self.markdown}"
        return Post(
            text=f"**{name}**{stale}\n{line(self.title)}: {self.verdict}",
            file=File(name=f"{name}.md", data=text.encode()),
            buttons=[[button(_LABELS[status], "advance", name, status)]],
        )


def staleness(age_days: int) -> str:
    return f" · stale, {age_days} days old" if age_days >= STALE_DAYS else ""
