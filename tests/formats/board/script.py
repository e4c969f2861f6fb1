"""A scripted board meeting, and the numbers that it meets over."""

import io

import docx
import pypdfium2

from tests.fakes.models import Say
from tests.fakes.telegram import ADA

TO_DECIDE = ["Do we cut ads, or keep them?", "Do we raise now, or in June?", "Do we hire, or wait?"]
CONCLUSION = "**Sales grew, and churn is the worry.**\n\nTwo clinics left.\n\n**To decide:**\n" + "\n".join(
    f"👉 {question}" for question in (*TO_DECIDE, "Do we paint the office?")
)
UPDATE = "# A title of its own\n\nWe had a mixed month.\n\n## What went well\n\n- PLOVER signed."
SALES = {
    "name": "Sales",
    "sql": "SELECT date_trunc('month', day) AS period, sum(amount) AS value FROM sales GROUP BY 1",
    "plan_sql": "SELECT date_trunc('month', day) AS period, 1000 AS value FROM sales GROUP BY 1",
}


def meeting(call):
    if "Track our sales" in call.prompt.rpartition("A founder asks you")[2] and not call.after_tools:
        return Say("", tools=[("track_metric", SALES)])
    if "You close the month's board meeting" in call.prompt:
        return CONCLUSION
    return UPDATE if "monthly update to their investors" in call.prompt else None


def files(bot, ending, chat=ADA):
    return [shown.file[1] for shown in bot.messages(chat) if shown.file and shown.file[0].endswith(ending)]


def pdf_lines(data):
    return [line for page in pypdfium2.PdfDocument(data) for line in page.get_textpage().get_text_range().splitlines()]


def docx_text(data):
    document = docx.Document(io.BytesIO(data))
    cells = [cell.text for table in document.tables for row in table.rows for cell in row.cells]
    return "\n".join([*(paragraph.text for paragraph in document.paragraphs), *cells])
