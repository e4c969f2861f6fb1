from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.core.errors import UserError
from bot.core.language import LANGUAGES, speaking
from bot.schedule.repeats import Repeat
from bot.schedule.times import TwoReadings, deadline_in, meant_by, split, time_in
from bot.schedule.wording import written_moment, written_repeat

KYIV = ZoneInfo("Europe/Kyiv")
NOW = datetime(2026, 12, 30, 14, 20, tzinfo=KYIV)  # a Wednesday


def read(text, now=NOW):
    phrase, rest = split(text, now)
    when = meant_by(phrase, now)
    return f"{when.first:%F %H:%M}", when.repeat and written_repeat(when.repeat), rest


SAID = {
    ("2027-01-13 14:20", None): [
        "in 2 weeks",
        "in a fortnight",
        "через два тижні",
        "in 2 Wochen",
        "dentro de 2 semanas",
    ],
    ("2026-12-30 14:21", None): ["in 1 minute", "через хвилину", "in einer Minute", "en un minuto"],
    ("2026-12-30 15:50", None): ["in 1h 30m", "in 1.5 hours", "in 1 hour and 30 minutes", "через 90 хв"],
    ("2026-12-30 14:50", None): ["in half an hour", "за пів години", "in einer halben Stunde", "en media hora"],
    ("2027-01-31 09:00", None): ["end of January", "Ende Januar", "a finales de enero"],
    ("2027-01-13 16:30", None): ["2027-01-13T16:30:00", "2027-01-13T16:30+02:00", "13 січня в 16:30"],
    ("2027-02-28 14:20", None): ["in 2 months"],
    ("2027-01-13 09:00", None): [
        *("13 January", "on Jan 13th, 2027", "2027-01-13", "13/01", "1/13/27", "Wednesday the 13th", "13.01.2027"),
        *("13 січня", "13-го січня 2027 року", "am 13. Januar", "13.1.", "el 13 de enero de 2027"),
    ],
    ("2026-12-31 15:00", None): [
        *("tomorrow 3pm", "at 15:00 tomorrow", "Thursday at 3 in the afternoon", "tomorrow 15.00", "31.12 15:00"),
        *("завтра о 15", "у четвер о 3 дня", "morgen um 15 Uhr", "mañana a las 3 de la tarde", "tomorrow 15:00 EET"),
    ],
    ("2026-12-31 09:00", None): ["9:00", "me tomorrow", "morgen früh", "mañana por la mañana", "end of the month"],
    ("2026-12-30 17:00", None): ["today at 5", "5 p.m.", "сьогодні о 17-й"],
    ("2027-01-04 09:00", None): [
        "next Monday",
        "next week",
        "наступного понеділка",
        "la semana que viene",
        "el lunes que viene",
    ],
    ("2027-01-06 09:00", None): ["Wednesday", "next Wednesday", "in a week at 9"],
    ("2027-01-04 09:00", "every week on Mon"): [
        *("every Monday 9:00", "Mondays at 9", "weekly on Monday", "щопонеділка о 9:00", "кожного понеділка"),
        *("jeden Montag um 9 Uhr", "montags 9:00", "cada lunes a las 9", "todos los lunes", "los lunes 9:00"),
    ],
    ("2027-01-03 09:00", "every month on day 3"): [
        *("every month on the 3rd", "on the 3rd of every month", "every 3rd of the month", "щомісяця 3-го числа"),
        *("3 числа кожного місяця", "jeden Monat am 3.", "am 3. jedes Monats", "cada mes el día 3", "el 3 de cada mes"),
    ],
    ("2026-12-31 09:00", "every month on its last day"): ["every month on the 31st", "monthly on the last day"],
    ("2026-12-31 09:00", "every week on Mon, Thu"): ["every Monday and Thursday", "montags und donnerstags"],
    ("2027-01-01 09:00", "every 2 weeks on Fri"): ["every other Friday", "alle 2 Wochen am Freitag"],
    ("2026-12-30 18:00", "every week on Mon, Tue, Wed, Thu, Fri"): ["every weekday 6pm", "werktags 18:00"],
    ("2026-12-31 09:00", "every day"): ["every morning", "daily", "щодня", "täglich 9:00", "todos los días"],
    ("2026-12-31 01:00", None): ["tonight at 1", "at 1 at night", "esta noche a las 1", "tonight 1am"],
    ("2026-12-31 15:30", None): [
        "tomorrow @ 3:30pm",
        "tomorrow around 15:30",
        "tomorrow - 3:30 pm",
        "tomorrow 15:30 Kyiv time",
    ],
    ("2027-01-01 17:00", None): ["Friday EOD", "Friday by end of day"],
    ("2026-12-30 23:59", None): ["tonight at 12", "hoy a las 12 de la noche"],
    ("2026-12-31 02:30", "every day"): ["every night at 2:30", "cada día a las 2:30 de la noche"],
    ("2027-03-01 09:00", "every 12 months on day 1"): ["every year on 1 March", "every 1 March"],
}


@pytest.mark.parametrize(("meant", "texts"), SAID.items(), ids=[texts[0] for texts in SAID.values()])
def test_times_in_four_languages(meant, texts):
    assert {text: read(f"{text} Call Bob") for text in texts} == dict.fromkeys(texts, (*meant, "Call Bob"))


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("me tomorrow to call Bob", "call Bob"),
        ("me to call Bob tomorrow", "call Bob"),
        ("tomorrow 3 invoices to send", "3 invoices to send"),
        ("tomorrow the 3 invoices", "the 3 invoices"),
        ("tomorrow a call\nwith  Bob", "a call\nwith  Bob"),
        ("tomorrow Monday's report", "Monday's report"),
        ("tomorrow: Friday drinks at 5", "Friday drinks at 5"),
        ("tomorrow 9:00 Sales/Marketing sync", "Sales/Marketing sync"),
        ("tomorrow 9:00 Family time", "Family time"),
        ("tomorrow sell at 9.50", "sell at 9.50"),
        ("tomorrow morning prepare for 3pm", "prepare for 3pm"),
        ("tomorrow: drinks at 5pm", "drinks at 5pm"),
        ("tomorrow May needs an answer", "May needs an answer"),
        ("tomorrow /finance What is due on Friday?", "/finance What is due on Friday?"),
    ],
)
def test_the_text_is_kept_as_typed(text, rest):
    assert read(text) == ("2026-12-31 09:00", None, rest)


@pytest.mark.parametrize(
    ("text", "choices"),
    [
        ("tomorrow call Bob at 8am about pricing", ["31 09:00", "31 08:00"]),
        ("morgen call Bob um 15:00", ["31 09:00", "31 15:00"]),
        ("in 2 days call Bob 3pm", ["01 14:20", "01 15:00"]),
        ("at 3pm call Bob tomorrow", ["30 15:00", "31 15:00"]),
        ("at 9am send the update every Monday", ["31 09:00", "04 09:00"]),
    ],
)
def test_a_time_further_on_in_the_text_is_asked_about(text, choices):
    with pytest.raises(TwoReadings) as doubt:
        read(text)
    assert [f"{when.first:%d %H:%M}" for when in doubt.value.choices] == choices


@pytest.mark.parametrize(
    ("text", "choices"),
    [
        ("03/04/2027", ["Thu 4 Mar 2027, 09:00", "Sat 3 Apr 2027, 09:00"]),
        ("next Friday", ["Fri 1 Jan 2027, 09:00", "Fri 8 Jan 2027, 09:00"]),
        ("Wednesday 18:00", ["Wed 30 Dec 2026, 18:00", "Wed 6 Jan 2027, 18:00"]),
        ("tomorrow at 5", ["Thu 31 Dec 2026, 05:00", "Thu 31 Dec 2026, 17:00"]),
        ("at 9", ["Wed 30 Dec 2026, 21:00", "Thu 31 Dec 2026, 09:00"]),
        ("Friday night at 1", ["Fri 1 Jan 2027, 01:00", "Sat 2 Jan 2027, 01:00"]),
        ("10.02", ["Thu 31 Dec 2026, 10:02", "Wed 10 Feb 2027, 09:00"]),
        ("Friday 7 January", ["Fri 1 Jan 2027, 09:00", "Thu 7 Jan 2027, 09:00"]),
        ("31 October 03:30", ["Sun 31 Oct 2027, 03:30 EEST", "Sun 31 Oct 2027, 03:30 EET"]),
        ("28 March 03:30", ["Sun 28 Mar 2027, 02:30", "Sun 28 Mar 2027, 04:30"]),
    ],
)
def test_two_readings_are_never_guessed_between(text, choices):
    with pytest.raises(TwoReadings) as doubt:
        time_in(text, NOW)
    assert [written_moment(when.first) for when in doubt.value.choices] == choices


REFUSED = {
    "has passed": [
        "yesterday",
        "today 8:00",
        "2 days ago",
        "1 January 2020",
        "29 December",
        "vor 2 Tagen",
        "last Friday",
    ],
    "cannot tell": [
        *("soon", "5", "no", "Q1 2027", "in March", "30 February", "tomorrow 25:00", "every 0 days", "on the 32nd"),
        *("every month on the last Friday", "every first Monday", "tomorrow in 2 weeks", "Monday and Friday"),
        *("every month on the 1st and 15th", "every day at 9:00 and 18:00", "in 9999 years"),
        *("tomorrow 15", "every month on 3", "tomorrow 14:00-15:00", "morgen um halb 9", "mañana a las 9 y media"),
        *("every day except Sunday", "every Monday to Friday", "jeden Montag bis 1. März", "end of the week"),
        *(
            "every Friday night at 1",
            "end of Q1",
            "tomorrow 3-4pm",
            "every year in March",
            "every month starting February",
        ),
    ],
    "once a day at most": ["every 5 minutes", "every hour"],
    "ten years": ["in 99 years"],
    "Europe/Kyiv": [
        "tomorrow 9:00 PST",
        *(
            f"tomorrow 3pm {zone}"
            for zone in ("America/New_York", "pst", "AEST", "Pacific", "New York time", "(UK time)")
        ),
        "2027-01-13T09:00Z",
    ],
}


@pytest.mark.parametrize(("cause", "text"), [(cause, text) for cause, texts in REFUSED.items() for text in texts])
def test_what_is_no_time_ahead_is_refused(cause, text):
    with pytest.raises(UserError, match=cause):
        read(f"{text} Call Bob")


def test_days_go_by_the_calendar_and_hours_by_the_time_that_passes():
    eve = datetime(2027, 3, 27, 12, tzinfo=KYIV)
    assert (read("in 1 day x", eve)[0], read("in 24 hours x", eve)[0]) == ("2027-03-28 12:00", "2027-03-28 13:00")


def test_the_31st_comes_in_every_month():
    due, days = NOW, []
    for _ in range(5):
        due = time_in("every month on the 31st", NOW).repeat.next_after(due)
        days.append(f"{due:%d %b}")
    assert days == ["31 Dec", "31 Jan", "28 Feb", "31 Mar", "30 Apr"]


@given(st.sampled_from([date(2027, 3, 25), date(2027, 10, 28)]), st.times())
def test_a_daily_entry_fires_once_a_day_while_the_clocks_change(start, at):
    repeat = Repeat.daily(at.replace(fold=0), start)
    fired = [repeat.next_after(datetime.combine(start, time(), KYIV) - timedelta(seconds=1))]
    for _ in range(6):
        fired.append(repeat.next_after(fired[-1].astimezone(UTC).astimezone(KYIV)))
    assert all(later.date() - earlier.date() == timedelta(days=1) for earlier, later in pairwise(fired))


@given(st.datetimes(datetime(2027, 1, 1), datetime(2030, 1, 1)), st.sampled_from(list(LANGUAGES)))  # noqa: DTZ001
def test_a_time_that_the_bot_wrote_reads_back(moment, language):
    moment = moment.replace(second=0, microsecond=0, tzinfo=UTC)
    with speaking(language):
        without_weekday = written_moment(moment).partition(" ")[2]
    assert time_in(without_weekday, NOW.astimezone(UTC)).first == moment


WORDS = "in every next last at on the 3rd 31 0 9:00 1.5 13.01 03/04 week month day hour Friday May pm and ago 2027 ."


@given(st.lists(st.sampled_from(WORDS.split()), max_size=7))
def test_any_words_give_a_time_ahead_or_a_question(words):
    try:
        when = meant_by(split(" ".join(words), NOW)[0], NOW)
    except UserError as error:
        assert "nothing is set" in str(error) or "?" in str(error) or "at most" in str(error)
    else:
        assert when.first > NOW


@pytest.mark.parametrize(
    ("line", "day"),
    [
        ("Call ten clinics by 8 January", date(2027, 1, 8)),
        ("- 2027-01-15: ship the page (Ben)", date(2027, 1, 15)),
        ("Launch on Jan 20, after a draft by Friday", date(2027, 1, 1)),
        ("Оновити ціни до 8 січня", date(2027, 1, 8)),
        ("Preise bis 08.01.2027 ändern", date(2027, 1, 8)),
        ("Sign two pilots within 2 weeks", date(2027, 1, 13)),
        ("Raise $1.5 m and give 1/2 of it to the 3rd team, who sat out", None),
        ("Review by 03/04/2027", None),
        ("Check churn every Monday", None),
        ("As agreed on 20 December", None),
    ],
)
def test_the_deadline_of_a_step(line, day):
    assert deadline_in(line, NOW) == day
