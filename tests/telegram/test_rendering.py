"""Telegram's own parser is the judge of what a reader sees."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.core.markup import plain
from bot.core.posts import code_block, literal
from bot.telegram.render import render
from tests.fakes.tdlib import parse_html, tdjson

pytestmark = pytest.mark.skipif(not tdjson, reason="TDLib has no wheel for this machine")

MARKS = [
    *[
        "*",
        "**",
        "_",
        "__",
        "`",
        "~~",
        "|",
        "\\",
        "[",
        "]",
        "(",
        ")",
        "<",
        ">",
        "&",
        "#",
        "!",
        "$",
        "-",
        ":",
        "🚀",
        "é",
        "漢",
        "\x00",
        "�",
    ],
    *(" ", " ", "\n", "\n\n", "\n- ", "\n  - ", "\n> ", "\n## ", "\n```\n", "\n---\n", "\n|---|---|\n", "\n    "),
    *("](https://example.com/a) ", "](/local) ", "](http://x) ", "<b>", "</code>", "&amp;", "]: ", "> > > > > > > > "),
]


def seen(markdown):
    return [parse_html(part) for part in render(markdown)]


@given(st.lists(st.sampled_from([*MARKS, *[None] * 15]), max_size=60), st.sampled_from([1, 1, 1, 40]))
@settings(max_examples=400)
def test_every_word_arrives_in_order_within_the_limits(pieces, times):
    markdown = "".join(f"W{index}W" if piece is None else piece for index, piece in enumerate(pieces * times))
    parts = seen(markdown)
    shown = re.findall(r"W\d+W", "".join(text for text, _ in parts))
    assert list(dict.fromkeys(shown)) == re.findall(r"W\d+W", markdown)  # a table repeats its headings in each row
    for text, entities in parts:
        assert text.strip() and len(text.encode("utf-16-le")) <= 2 * 4096 and len(entities) <= 100


@given(
    st.lists(st.sampled_from([*MARKS[:-20], "\n", " ", "1.", "2)", "+", "=", "a", "&amp;", "<http://a.b>"])).map(
        "".join
    )
)
@settings(max_examples=400)
def test_literal_text_and_code_show_exactly(text):
    assert (
        plain(literal(text)).split()
        == plain(code_block(text)).split()
        == text.replace("\0", "�").replace("\ud83d", "�").split()
    )


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("<answer>\nList<String> & a || b\n</answer>", "<answer>\nList<String> & a || b\n</answer>"),
        ("$5 to $10, 2*3*4, 2**3**4, __init__.py", "$5 to $10, 2*3*4, 2**3**4, __init__.py"),
        ("**Ship, but `watch\n```python\nx < 2", "**Ship, but `watch\nx < 2"),
        ("[plan](/docs/plan.md) [1]\n\n[1]: https://a.example", "plan (/docs/plan.md) [1]\n\n[1]: https://a.example"),
        ("| Plan | MRR |\n|---|---|\n| Pro | 4,200 | more |", "Plan    MRR\n─────────────────\nPro   4,200  more"),
        ("7. seven\n9. nine\n   - inner", "7. seven\n9. nine\n  • inner"),
    ],
)
def test_awkward_markdown(markdown, text):
    assert [shown for shown, _ in seen(markdown)] == [text]


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        (r"$$\text{Months} = \frac{\$96{,}000}{\text{net burn}} \approx 6$$", "Months = $96,000 / net burn ≈ 6"),
        ("\\[\n\\frac{a + b}{c_1 \\cdot c_2} \\le 5\\%\n\\]", "(a + b) / (c_1 · c_2) ≤ 5%"),
        (r"\(1 / \frac{a}{b}\) and $\Delta x^2 \pm \sqrt{n + 1}$", "1 / (a / b) and Δ x² ± √(n + 1)"),
        (r"**\(P(1 + r)^{12} \ne e^{rt}\)**", "P(1 + r)¹² ≠ e^(rt)"),
        ("```math\n\\begin{aligned} a &= 1 \\\\ b &= \\alpha \\end{aligned}\n```", "a = 1\nb = α"),
        (r"$5 to $10 in C:\temp, 6$ or $$, \[sic\], `$\times$`", r"$5 to $10 in C:\temp, 6$ or $$, [sic], $\times$"),
        (literal(r"$$a=b$$ \(x\) [\times] $\times$"), r"$$a=b$$ \(x\) [\times] $\times$"),
    ],
)
def test_formulas_are_readable_and_nothing_else_is_taken_for_one(markdown, text):
    assert [shown for shown, _ in seen(markdown)] == [text]


@given(st.lists(st.sampled_from([r"\frac", r"\sqrt ", r"\text", r"\bar ", *"{}^_& ", None, None]), max_size=40))
def test_a_formula_keeps_its_figures_however_it_is_nested(pieces):
    tex = "".join(f"{{{index}.5}}" if piece is None else piece for index, piece in enumerate(pieces))
    assert re.findall(r"\d+\.5", plain(rf"\({tex}\)")) == re.findall(r"\d+\.5", tex)


def test_formatting_is_kept_across_messages():
    ((_, entities),) = seen("**b** *i* `c` [l](https://a.example/x)\n> q")
    assert entities == [
        ("bold", "b", None),
        ("italic", "i", None),
        ("code", "c", None),
        ("texturl", "l", "https://a.example/x"),
        ("blockquote", "q", None),
    ]
    links = [f"https://a.example/{n}/{'x' * 900}" for n in range(30)]
    parts = seen(" ".join(f"[{n}]({url})" for n, url in enumerate(links)))
    assert [url for _, entities in parts for *_, url in entities] == links
    assert all(sum(len(url) for *_, url in entities) < 9500 for _, entities in parts)
