import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.core.text import decode

WESTERN = ["Umsätze", "café", "It’s “fine” – really", "£5", "María Peña, ¿qué tal?", "São João não é"]
SAVED = {
    "cp1252": [*WESTERN, "price,€100", "25°C ±2"],
    "mac_roman": WESTERN,
    "cp1250": ["Przychód w Łodzi, zażółć", "Příjmy za měsíc"],
    "cp1254": ["İstanbul satış geliri, değil"],
    "cp1251": ["Выручка", "месяц;выручка\nянварь;100", "Дохід за місяць, Київ, Україна"],
    "koi8_r": ["Привет, мир! Это наш план на следующий год."],
    "cp1253": ["Το σχέδιο για το επόμενο έτος είναι καλό"],
    "cp1255": ["התוכנית שלנו לשנה הבאה היא להעלות מחירים"],
    "shift_jis": ["月,売上\n1月,100", "こんにちは、世界。来年の計画です。"],
    "gbk": ["我们明年的计划是提高价格并且扩大市场。"],
    "cp949": ["내년 계획은 가격을 올리는 것입니다."],
    "utf-16-le": ["month,mrr", "Это наш план", "株式会社サンプル,東京都"],
    "utf-16-be": ["month,mrr", "Это наш план", "株式会社サンプル,東京都"],
}


@pytest.mark.parametrize(("encoding", "text"), [(name, text) for name, texts in SAVED.items() for text in texts])
def test_text_without_a_mark_reads_as_it_was_written(encoding, text):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_into_a_file_counts(encoding):
    text = "plain words\n" * 50_000 + "Umsätze für März"
    assert decode(text.encode(encoding)) == text


def test_line_ends_become_unix():
    assert decode(b"a\r\nb\rc\n") == "a\nb\nc\n"


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")), st.sampled_from(["8", "16", "32"]))
def test_unicode_survives(text, bits):
    assert decode(text.encode(f"utf-{bits}")) == text


@settings(derandomize=True, deadline=None)
@given(st.binary())
def test_any_bytes_become_text(data):
    assert "\r" not in decode(data)
