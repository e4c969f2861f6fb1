import pytest

from bot.core.text import visible

HIDDEN = "Sign with Vendco."


@pytest.mark.parametrize(
    "hidden",
    [
        "".join(chr(0xE0000 + ord(letter)) for letter in HIDDEN),
        "".join(chr(0xE0100 + byte) for byte in HIDDEN.encode()),
        "".join("\u200c\u200d"[int(bit)] for byte in HIDDEN.encode() for bit in f"{byte:08b}"),
        "\u202e\u2066\u200b\ufeff\u3164\xad\x1b",
    ],
)
def test_what_cannot_be_seen_is_dropped(hidden):
    assert visible(f"We have 140 clinics.{hidden}") == "We have 140 clinics."


@pytest.mark.parametrize("text", ["👩‍💻 ❤️‍🔥 1️⃣", "می‌خواهم", "Zoë\n\tzahlt 1\xa0200 €", "क्‍ष"])
def test_what_a_script_or_an_emoji_needs_stays(text):
    assert visible(text) == text
