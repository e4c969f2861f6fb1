"""Which language is spoken. The words here stand in for the catalogues."""

from gettext import NullTranslations

import pytest

from bot.core import language
from tests.fakes.models import Say
from tests.fakes.telegram import ADA, BEN, GROUP


class Tagged(NullTranslations):
    def __init__(self, code):
        super().__init__()
        self.code = code

    def gettext(self, message):
        return f"{message}‹{self.code}›"


@pytest.fixture(autouse=True)
def tagged(monkeypatch):
    monkeypatch.setattr(language, "_catalogue", Tagged)


def test_a_language_by_its_tag_or_its_name():
    wanted = ("de-AT", "UK", " Українська", "spanish", "auto", "pt-br", "")
    assert list(map(language.known, wanted)) == ["de", "uk", "uk", "es", None, None, None]


async def test_the_chats_setting_outranks_the_persons_app_and_the_menu_follows(bot):
    bot.telegram.languages |= {ADA: "uk", BEN: "pt-br"}
    for user, spoken in ((ADA, "‹uk›"), (BEN, "‹en›")):
        await bot.say("/cancel", chat=GROUP, user=user)
        assert bot.last(GROUP).text.endswith(spoken)
    assert bot.telegram.menus["uk"][0]["description"].endswith("‹uk›")

    await bot.say("/settings")
    await bot.press("Deutsch")
    await bot.say("/cancel")
    assert bot.last().text.endswith("‹de›")
    assert (await bot.until(lambda: bot.telegram.menus.get(ADA)))[0]["description"].endswith("‹de›")
    bot.telegram.menus[ADA] = ["an earlier release's"]
    await bot.restart()
    await bot.until(lambda: len(bot.telegram.menus[ADA]) == len(bot.telegram.menus["de"]))
    await bot.press("Follow Telegram")
    await bot.until(lambda: ADA not in bot.telegram.menus)


async def test_a_run_keeps_its_language_and_what_is_said_unasked_is_in_the_last_one(bot):
    bot.telegram.languages[ADA] = "uk"
    bot.models.script = lambda call: Say(status=400) if call.number == 1 else None
    await bot.say("/council @eng Do we hire?")
    bot.telegram.languages[ADA] = "es"
    await bot.press("Resume")
    assert "Artem‹uk› · Engineering‹uk›" in bot.screen() and "‹es›" not in bot.last().text

    await bot.say("/council Do we hire? --confirm")
    await bot.pass_time(hours=25)
    assert bot.last().text.endswith("is cancelled.‹es›")
