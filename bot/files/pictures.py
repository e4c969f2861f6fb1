"""Images, made small enough for a model."""

import contextlib
import io
import warnings
from collections.abc import Iterator, Sequence

import pi_heif
import PIL.Image
from PIL import ImageOps

from bot.core.evidence import Image
from bot.core.language import _, ngettext
from bot.files.limits import MAX_ILLUSTRATIONS, MAX_IMAGE_BYTES, MAX_PIXELS
from bot.files.upload import Part, Unreadable, Upload

LONGEST_SIDE = 1568  # providers scale anything larger down themselves
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "HEIF")
WORTH_SEEING = 0.06  # of a page: anything smaller is a logo, an icon or a face


def read(file: Upload) -> list[Part]:
    picture = _open(file.data)
    several = picture.format != "MPO" and getattr(picture, "is_animated", False)  # MPO is a phone's ordinary photo
    notes = [_("Only the first frame or page of {name} was read.", name=file.name)] if several else []
    return [encode(file.name, ImageOps.exif_transpose(picture)), *notes]


def embedded(name: str, found: Sequence[tuple[str, bytes]], small: int, *, optional: bool = True) -> list[Part]:
    """The pictures inside a document, each given with its place, and a note that counts those left out."""
    places: dict[bytes, str] = {}  # one that is repeated goes once
    for place, data in found:
        places.setdefault(data, place)
    parts: list[Part] = []
    for data, place in places.items():
        # Office's own drawing formats cannot be opened, and one bad picture must not cost the document.
        with contextlib.suppress(Unreadable, OSError, ValueError, SyntaxError):
            if len(parts) < MAX_ILLUSTRATIONS:
                parts.append(encode(f"{name}, {place}", ImageOps.exif_transpose(_open(data)), optional=optional))
    return [*parts, *left_out(name, small + len(places) - len(parts))]


def is_template(uses: int, pages: int) -> bool:
    """Whether a picture is on most pages, and so is a logo or a background."""
    return uses > max(pages / 2, 2)


def left_out(name: str, number: int) -> list[str]:
    note = ngettext(
        "{n} picture in {name} is left out. If it matters, send it as an image.",
        "{n} pictures in {name} are left out. Send any that matter as images.",
        number,
        name=name,
    )
    return [note] if number else []


def _open(data: bytes) -> PIL.Image.Image:
    pi_heif.register_heif_opener()
    PIL.Image.MAX_IMAGE_PIXELS = MAX_PIXELS
    try:
        with warnings.catch_warnings(action="error", category=PIL.Image.DecompressionBombWarning):
            picture = PIL.Image.open(io.BytesIO(data), formats=_FORMATS)
    except (PIL.Image.DecompressionBombWarning, PIL.Image.DecompressionBombError):
        raise Unreadable(
            _("it has more than {limit} megapixels. Send a smaller copy.", limit=MAX_PIXELS // 10**6)
        ) from None
    picture.draft(None, (LONGEST_SIDE, LONGEST_SIDE))
    return picture


def encode(name: str, picture: PIL.Image.Image, *, optional: bool = False) -> Image:
    """Encode a picture small enough for a model, on white and without the camera's metadata."""
    if picture.mode.startswith("I;16"):
        picture = picture.point(lambda level: level / 256)  # converting would clip it to white
    picture = picture.convert("RGBA" if picture.has_transparency_data else "RGB")
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    flat = PIL.Image.new("RGB", picture.size, "white")
    flat.paste(picture, mask=picture if picture.mode == "RGBA" else None)
    kind, data = next(each for each in _encodings(flat) if len(each[1]) <= MAX_IMAGE_BYTES)
    return Image(name=name, media_type=f"image/{kind}", data=data, optional=optional)


def _encodings(picture: PIL.Image.Image) -> Iterator[tuple[str, bytes]]:
    """Yield ever smaller encodings of a picture.

    PNG keeps small print sharp, and a coarse JPEG keeps more of it than a shrunken one.
    """

    def saved(kind: str, **options: int) -> tuple[str, bytes]:
        data = io.BytesIO()
        picture.save(data, kind, **options)
        return kind, data.getvalue()

    yield saved("png", compress_level=3)
    for quality in (85, 65, 45):
        yield saved("jpeg", quality=quality)
    while True:
        picture = ImageOps.scale(picture, 0.8)
        yield saved("jpeg", quality=45)
