"""How the time to make a document grows with its length: `uv run python -m tests.benchmarks.documents`."""

import time

from bot.documents.writing import ENDINGS, written

SECTION = (
    "## A part\n"
    + "Revenue grew, and costs fell. " * 12
    + "\n\n1. One\n2. Two\n\n|A|B|\n|-|-|\n|x|$1,200|\n|y|$90|\n\n"
)
TEXTS = {
    "a report": lambda times: SECTION * 9 * times,
    "one table": lambda times: "| Name | MRR | Churn |\n|-|-|-|\n" + "| Clinic | $4,107 | 4.5% |\n" * 150 * times,
    "one paragraph": lambda times: "Revenue grew, and **costs** fell. " * 280 * times,
}


def measure(name, markdown):
    began = time.process_time()
    pages = written(name, markdown).pages
    return time.process_time() - began, pages


def main():
    for ending in ENDINGS:
        written(f"warm{ending}", SECTION)
        for about, text in TEXTS.items():
            (short, _), (long, pages) = (measure(f"a{ending}", text(times)) for times in (1, 10))
            print(f"{ending:<6}{about:<15}{short:6.2f} s {long:6.2f} s {long / short:5.1f} times  {pages or '?'} pages")


if __name__ == "__main__":
    main()
