"""The catalogues hold every message of the source, and nothing that a translation must keep is lost."""

import re
from string import Formatter

import pytest

from bot.core.language import CATALOGUES, ENGLISH, LANGUAGES, ngettext, speaking
from tests import catalogues
from tests.catalogues import TRANSLATED, forms

REFRESH = "Run `python -m tests.catalogues`, and translate what it leaves empty or fuzzy."
LABELS = r"\b[A-Z]+(?:_[A-Z]+)+\b|\bESCALATED\b|\bSELECT\b"  # verdict labels and settings
VERBATIM = re.compile(rf"`[^`]+`|(?<![\w/])/[a-z]+\b|--[a-z][a-z-]*[a-z]|@[a-z]+|{LABELS}")


@pytest.fixture(scope="module")
def wanted():
    return set(catalogues.messages())


@pytest.fixture(scope="module", params=TRANSLATED)
def catalogue(request):
    return catalogues.read(request.param)


def placeholders(text):
    return {(name, spec) for literal, name, spec, conversion in Formatter().parse(text) if name is not None}


def markdown(text):
    opening = re.match(r"(#+ |- )?", text)[0]
    return opening, text.count("**"), text.count("*"), text.count("`"), text.count("\n")


def faults(english, translation):
    checks = {
        "placeholders": placeholders,
        "commands, flags, code or labels": lambda text: set(VERBATIM.findall(text)),
        "Markdown": markdown,
    }
    return [name for name, found_in in checks.items() if found_in(english) != found_in(translation)]


def test_every_message_is_translated_and_none_is_left_over(catalogue, wanted):
    messages = [each for each in catalogue if each.id]
    assert {each.id for each in messages} == wanted, REFRESH
    assert not [each.id for each in messages if each.fuzzy or not all(forms(each.string))], REFRESH
    assert all(len(each.string) == catalogue.num_plurals for each in messages if each.pluralizable)
    assert "Model-written" in catalogue.header_comment and not catalogue.obsolete


def test_a_translation_keeps_what_is_not_words(catalogue):
    # The first form may leave the number out only if it is for 1 alone. In Ukrainian it is also for 21.
    singular = -1 if catalogue.locale.plural_form(21) == "one" else 0
    wrong = {}
    for message in filter(lambda each: each.id, catalogue):
        for index, translation in enumerate(forms(message.string)):
            english = forms(message.id)[singular if index == 0 else -1]
            if found := faults(english, translation):
                wrong[translation] = found
    assert not wrong


@pytest.mark.parametrize(
    ("english", "translation"),
    [
        ("Run {run}", "Lauf {lauf}"),
        ("{n:,} rows", "{n} Zeilen"),
        ("Send /council.", "Sende /rat."),
        ("Add --extended.", "Nimm --erweitert."),
        ("Try `/recall pricing`", "Versuch `/recall Preise`"),
        ("**ESCALATED**", "**ESKALIERT**"),
        ("**Why:** {words}", "**Warum: {words}"),
    ],
)
def test_each_kind_of_fault_is_seen(english, translation):
    assert len(faults(english, translation)) == 1


def test_nested_messages_are_found():
    source = """f"{_('One')}", _(WORDS.get(key, N_("Two"))), ngettext("{n} row", "{n} rows", len(rows))"""
    assert list(catalogues.in_python(source)) == ["One", "Two", ("{n} row", "{n} rows")]


def test_plurals_and_numbers_follow_the_language():
    def tokens(language, n):
        with speaking(language):
            return ngettext("{n:,} token", "{n:,} tokens", n)

    assert [tokens("uk", n) for n in (1, 3, 11, 21)] == ["1 токен", "3 токени", "11 токенів", "21 токен"]
    assert [tokens("uk", 12345), tokens("de", 12345)] == ["12\xa0345 токенів", "12.345 Tokens"]


def test_each_language_on_offer_has_a_catalogue_and_nothing_compiled():
    assert {path.name for path in CATALOGUES.iterdir()} == {f"{code}.po" for code in LANGUAGES if code != ENGLISH}
