"""The words for times in each language, as patterns, under the tokens that `phrases.py` reads.

A token may be several, as in "every day". The empty one is for words that add nothing.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache


@dataclass(frozen=True)
class Vocabulary:
    """One language's words. Babel has its months."""

    tokens: Mapping[str, str]
    numbers: str  # from one to twelve
    weekdays: str  # from Monday
    habit: str  # makes "every Monday" of a weekday
    opening: str  # what may stand before the time, as in "/remind me tomorrow"
    joining: str  # and between the time and the text


ENGLISH = Vocabulary(
    tokens={
        "": "on|the|of|an?|this|by|from|starting|in the",
        "in": "in|after|within",
        "ago": "ago",
        "at": r"at|(?:@|around|about|[-–—])(?= \d\d?(?::\d\d| ?[ap]m\b))",
        "and": "and|&",
        "every": "every|each",
        "every 2": "every other",
        "next": "next",
        "last": "last",
        "last day": "end(?= of)",
        "until": r"until|till|except|for(?= \d)|(?:to|through)(?= \w+day\b)",
        "half": "half|quarter (?:past|to)",
        "second": "seconds?|secs?",
        "minute": "minutes?|mins?|m",
        "30 minute": "half an hour",
        "hour": "hours?|hrs?|h",
        "day": "days?|d",
        "workday": "(?:week|work|working |business )days?",
        "week": "weeks?|wks?|w",
        "2 week": "fortnight",
        "month": "months?",
        "quarter": "quarters?",
        "year": "years?",
        "every day": "daily|everyday",
        "every workday": "weekdays",
        "every week": "weekly",
        "every month": "monthly",
        "every quarter": "quarterly",
        "every year": "yearly|annually",
        "+0": "today",
        "+0 evening": "tonight",
        "+1": "tomorrow",
        "+2": "day after tomorrow",
        "-1": "yesterday",
        "th": r"(?<=\d)(?:st|nd|rd|th)",
        "1 th": r"(?<=the )first|first(?= of| \w*day)",
        "oclock": "o['’]?clock",
        "am": r"a\.?m\.?",
        "pm": r"p\.?m\.?",
        "morning": "morning",
        "afternoon": "afternoon",
        "evening": "evening|(?:at )?night",
        "12:00": "noon|midday",
        "17:00": "eod|cob|end of (?:the )?day|close of business",
        "23:59": "midnight",
        "m9": r"sept\.?",
    },
    numbers="one two three four five six seven eight nine ten eleven twelve",
    weekdays="mon(?:day)? tue(?:s|sday)? wed(?:nesday)? thu(?:rs?|rsday)? fri(?:day)? sat(?:urday)? sun(?:day)?",
    habit="(?:{})s",
    opening="me|us",
    joining="to|that|about",
)

UKRAINIAN = Vocabulary(
    tokens={
        "": "[ув]|з|цього|цієї|цю|цей|цими?",
        "in": "через|за",
        "ago": "тому",
        "at": r"об?|[ув](?= \d)",
        "and": "і|й|та",
        "every": "кожн(?:ого|ої|у|і|их)|кожен|раз на",
        "next": "наступн(?:ого|ої|ий|у|ому)",
        "last": "останн(?:ього|ій|ю)",
        "last day": "наприкінці|кінці",
        "until": "до|по|крім|окрім|протягом",
        "half": "пів|чверть",
        "second": "секунд[уи]?",
        "minute": r"хвилин[уи]?|хв\.?",
        "30 minute": "пів ?години",
        "hour": r"годин[уи]?|год\.?",
        "day": r"день|дні|днів|(?<!о \d )дня|доб[уи]",
        "workday": "будн(?:я|ій день|ього дня)|робоч(?:ий день|ого дня)",
        "week": "тиждень|тижн(?:і|ів|я)",
        "month": "місяц(?:ь|і|ів|я)",
        "quarter": "квартал[уи]?",
        "year": "рік|рок(?:и|ів|у)",
        "every day": "щодня|щоденно",
        "every morning": "щоранку",
        "every evening": "щовечора",
        "every workday": "щобудня|по буднях|будні",
        "every week": "щотижня",
        "every month": "щомісяця|щомісячно",
        "every quarter": "щокварталу",
        "every year": "щороку|щорічно",
        "+0": "сьогодні",
        "+1": "завтра",
        "+2": "післязавтра",
        "-1": "[ву]чора",
        "th": "(?:-?го|-е)(?: числа)?|числа",
        "1 th": "першого(?: числа)?",
        "oclock": r"(?<=\d)-?і?й(?: годині)?|годині",
        "morning": "[ву]ранці|зранку|ранку",
        "afternoon": r"[ву]день|після обіду|(?<=о \d )дня",
        "evening": "[ву]вечері|вечора",
        "12:00": "опівдні",
        "23:59": "опівночі",
    },
    numbers="од(?:ин|ну) дв[аі] три чотири п['’ʼ]ять шість сім вісім дев['’ʼ]ять десять одинадцять дванадцять",
    weekdays="понеділ(?:ок|ка) вівтор(?:ок|ка) серед[ауи] четверг?а? п['’ʼ]?ятниц[яюі] субот[ауи] неділ[яюі]",
    habit="що(?:{})",
    opening="мені|нам",
    joining="що|про",
)

GERMAN = Vocabulary(
    tokens={
        "": "am|den|dem|des|zum|ab|im|diese[nmr]?|eine[mr]",
        "in": "in",
        "ago": "vor",
        "at": "um|gegen",
        "and": "und",
        "every": "jede[nmrs]?|alle",
        "every 2": "jede[ns]? zweite[ns]?",
        "next": "(?:n(?:ä|ae)chste|kommende)[nmrs]?",
        "last": "letzte[nr]?",
        "last day": "ende",
        "last day month": "monatsende",
        "until": r"bis|außer|für(?= \d)",
        "half": "halb|viertel",
        "second": "sekunden?",
        "minute": r"minuten?|min\.?",
        "30 minute": "halben stunde",
        "hour": r"stunden?|std\.?",
        "day": "tag(?:en?)?",
        "workday": "werktag",
        "week": "wochen?",
        "month": "monat(?:en?|s)?",
        "quarter": "quartal",
        "year": "jahr(?:en?)?",
        "every day": "t(?:ä|ae)glich",
        "every morning": "jeden morgen",
        "every workday": "werktags",
        "every week": "w(?:ö|oe)chentlich",
        "every month": "monatlich",
        "every quarter": "vierteljährlich",
        "every year": "j(?:ä|ae)hrlich",
        "+0": "heute",
        "+0 morning": "heute morgen",
        "+1": "morgen",
        "+2": "(?:ü|ue)bermorgen",
        "-1": "gestern",
        "1 th": "ersten",
        "oclock": "uhr",
        "morning": "früh|morgens|am morgen|vormittags?",
        "afternoon": "nachmittags?",
        "evening": "abends?",
        "12:00": "mittags?",
        "23:59": "mitternacht",
        "m1": "jänner",
        "m3": "maerz",
    },
    numbers="eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf",
    weekdays="montag dienstag mittwoch donnerstag freitag samstag|sonnabend sonntag",
    habit="(?:{})s",
    opening="mich|uns",
    joining="an|daran",
)

SPANISH = Vocabulary(
    tokens={
        "": "el|la|del?|este|esta|para|desde|un",
        "in": "en|dentro de",
        "ago": "hace",
        "at": "a las?|al?(?= medi)",
        "and": "y",
        "every": "cada|tod[oa]s l[oa]s",
        "next": "pr[oó]xim[oa]",
        "next week": "semana (?:que viene|pr[oó]xima)",
        "next month": "mes (?:que viene|pr[oó]ximo)",
        "last": "[uú]ltimo",
        "last day": "(?:a )?fin(?:al|ales)?(?= de)",
        "until": "hasta|excepto|salvo|durante|a(?= (?:viernes|jueves))",
        "half": "media|cuarto|menos",
        "coming": "que viene",
        "second": "segundos?",
        "minute": r"minutos?|min\.?",
        "30 minute": "media hora",
        "hour": "horas?|h",
        "day": r"d[ií]as?|el(?= \d)",
        "workday": "d[ií]as? (?:laborables?|h[aá]bil(?:es)?)",
        "week": "semanas?",
        "month": "mes(?:es)?",
        "quarter": "trimestres?",
        "year": "años?",
        "every day": "a diario|diariamente",
        "every morning": "cada mañana|todas las mañanas",
        "every workday": "entre semana",
        "every week": "semanalmente",
        "every month": "mensualmente",
        "every quarter": "trimestralmente",
        "every year": "anualmente",
        "+0": "hoy",
        "+0 morning": "esta mañana",
        "+0 afternoon": "esta tarde",
        "+0 evening": "esta noche",
        "+1": "ma[ñn]ana",
        "+2": "pasado ma[ñn]ana",
        "-1": "ayer",
        "1 th": "primero",
        "am": r"a\.? ?m\.?",
        "pm": r"p\.? ?m\.?",
        "morning": "(?:por|de|en) la ma[ñn]ana",
        "afternoon": "(?:por|de|en) la tarde",
        "evening": "(?:por|de|en) la noche",
        "12:00": "mediod[ií]a",
        "23:59": "medianoche",
        "m9": "setiembre",
    },
    numbers="un[oa] dos tres cuatro cinco seis siete ocho nueve diez once doce",
    weekdays="lunes martes mi[eé]rcoles jueves viernes s[aá]bados? domingos?",
    habit="los (?:{})",
    opening="me|nos",
    joining="que",
)

VOCABULARIES = {"en": ENGLISH, "uk": UKRAINIAN, "de": GERMAN, "es": SPANISH}
WORD_ENDS = r"(?![^\W\d_]|['’ʼ-][^\W\d_])"  # so "Monday's" and "day-care" are no times


@cache
def patterns(language: str) -> list[tuple[str, re.Pattern[str]]]:
    """Each token, with the pattern of one whole word or phrase that means it."""
    return [(token, re.compile(f"(?:{words}){WORD_ENDS}", re.IGNORECASE)) for token, words in _meanings(language)]


def _meanings(language: str) -> Iterator[tuple[str, str]]:
    from babel.dates import get_month_names

    words = VOCABULARIES[language]
    yield from words.tokens.items()
    for number, name in enumerate(words.numbers.split(), 1):
        yield str(number), name
    for number, name in enumerate(words.weekdays.split()):
        yield f"wd{number}", name
        yield f"every wd{number}", words.habit.format(name)
    for names in (get_month_names("wide", "format", language), get_month_names("wide", "stand-alone", language)):
        yield from ((f"m{number}", name) for number, name in names.items())
    for number, name in get_month_names("abbreviated", locale=language).items():
        yield f"m{number}", rf"{name.rstrip('.')}\.?"
