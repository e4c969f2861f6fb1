"""Text as it arrives from people and their files."""

import codecs
import re

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark it begins with
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_SAMPLE = 200_000
_PUNCTUATION = "€£¥¢©®™°§№±×²³½•·…–—‘’“”„«»¿¡\xa0"
_WESTERN = ["àâçéèêëîïôùûœ", "äöüßé", "áéíóúñüºª", "áàâãçéêíóôõúºª", "àèéìòù", "åäæöøé", "àáäåçéèëíñóöøúüß"]
_LATIN = {  # each encoding's alphabets; of two that fit equally, the first wins
    "cp1252": _WESTERN,
    "mac_roman": _WESTERN,
    "cp1250": ["ąćęłńóśźż", "áčďéěíňóřšťúůýž", "áéíóöőúüű", "ăâîşţ", "čćđšž"],
    "cp1254": ["çğıi̇öşü"],
    "cp850": _WESTERN,
}
_CYRILLIC = ["абвгґдеёєжзиіїйклмнопрстуфхцчшщъыьэюя"]
_MULTIBYTE = ["cp932", "gb18030", "cp949", "cp950", "euc_jp"]
_OTHERS = [*_MULTIBYTE, "cp1251", "koi8_r", "cp866", "cp1253", "cp1255", "cp1256", "cp874"]
_UNLIKELY = re.compile(
    r"""
    (?<=[a-zß-ÿа-џ]) [À-ÖØ-ÞŒŠŽŸЀ-Я]+                          # capitals inside a word
    | [À-ÖØ-öø-ſ]{5,} | (?<![a-zA-Z]) [À-ÖØ-öø-ſ]{2,} \b       # accents, and nothing but
    | (?<![^\W\d]) (?![àáåéèóÀÉÈ]) [À-ÖØ-öø-ſ] (?![^\W\d])      # an accented letter by itself
    | (?<=[A-Za-z]) [Ѐ-ӿ] | [Ѐ-ӿ] (?=[A-Za-z])                 # two scripts in one word
    | (?<=[^\W\d]) [€£¥¢©®™°§±•·‘“”„«»¿¡] (?=[^\W\d])          # a sign inside a word
    | [£¥¢²³] (?=[^\W\d]) | (?<=\w) [¿¡] | [”„]{2}             # or on the wrong side of one
    | (?<=[a-z]{2}) (?<!qu) ’ (?=[^\Wstdmlrv])                 # an apostrophe that shortens nothing
    """,
    re.VERBOSE,
)
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def encoding_of(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if wide := _unmarked_utf16(data[:_SAMPLE]):
        return wide
    try:
        data.decode()
    except UnicodeDecodeError as error:
        start = max(error.start - _SAMPLE // 2, 0)
        return _legacy(data[start : start + _SAMPLE])
    return "utf-8"


def _unmarked_utf16(sample: bytes) -> str | None:
    """In any script, its spaces, digits and line ends have a zero byte, always on the same side."""
    first, second = sample[::2].count(0), sample[1::2].count(0)
    if max(first, second) > max(3 * min(first, second), len(sample) // 100):
        encoding = "utf-16-le" if second > first else "utf-16-be"
        if len(sample) % 2 == 0 and re.search("[\n -~]", sample.decode(encoding, "ignore")):
            return encoding
    return None


def _legacy(sample: bytes) -> str:
    """The encoding in which the words that are not ASCII look most like some language's."""
    as_utf8 = sample.decode(errors="replace")
    if len(re.findall("[^\0-\x7f]", as_utf8)) > 4 * as_utf8.count("\ufffd"):
        return "utf-8"  # with a stray byte, or cut off
    words = b" ".join([word for word in re.split(rb"[\s,;]", sample) if not word.isascii()][:300])
    fits = {encoding: _fit(words.decode(encoding, "replace"), alphabets) for encoding, alphabets in _LATIN.items()}
    latin = max(fits, key=fits.__getitem__)
    mostly_ascii = len(re.findall(rb"[A-Za-z]", words)) > len(words) / 2
    return latin if fits[latin] > (0.4 if mostly_ascii else 0.7) else _other_script(words) or latin


def _other_script(words: bytes) -> str | None:
    """charset-normalizer knows the scripts, but on a few words it guesses wildly, so then the commonest ones win."""
    from charset_normalizer import from_bytes

    if len(words) >= 30 and (best := from_bytes(words, cp_isolation=_OTHERS).best()):
        return best.encoding
    if _fit(words.decode("cp1251", "replace"), _CYRILLIC) > 0.9:
        return "cp1251"
    return next((each for each in _MULTIBYTE if "\ufffd" not in words.decode(each, "replace")), None)


def _fit(text: str, alphabets: list[str]) -> float:
    """The share of non-ASCII characters that are at home in one language, less those in an unlikely place."""
    foreign = [char for char in text.lower() if not char.isascii()]
    at_home = max(sum(char in alphabet or char in _PUNCTUATION for char in foreign) for alphabet in alphabets)
    return (at_home - sum(map(len, _UNLIKELY.findall(text)))) / max(len(foreign), 1)


def decode(data: bytes) -> str:
    """A text file's content, however it was saved, with Unix line ends."""
    return data.decode(encoding_of(data), errors="replace").replace("\r\n", "\n").replace("\r", "\n")


def storable(text: str) -> str:
    """Replace what Postgres and UTF-8 cannot hold: NUL and lone surrogates."""
    return _UNSTORABLE.sub("\ufffd", text)


def shorten(text: str, most: int) -> str:
    """One line of at most `most` characters."""
    line = " ".join(text.split())
    return line if len(line) <= most else line[: most - 1].rstrip() + "…"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s".removesuffix(" 0 s") if minutes else f"{rest} s"
