async def test_only_models_with_a_key_are_offered_with_their_prices(bot):
    await bot.say("/roundtable setup")
    await bot.press("A preset")
    assert "codex" not in str(bot.last().buttons) and "haiku · $0.10 / $0.50" in bot.last().text
    await bot.press("Back")
    await bot.press("One model for all")
    assert list(bot.last().buttons)[:5] == [
        "A) opus · $4.00 / $20.00",
        "B) sonnet · $2.00 / $10.00",
        "C) haiku · $0.10 / $0.50",
        "D) anthropic/a · $3.00 / $15.00",
        "E) Another",
    ]
    await bot.press("Another")
    await bot.say("codex")
    assert "OPENAI_API_KEY" in bot.last().text
