"""Images, made small enough for a model."""

import io
import warnings

import PIL.Image
from PIL import ImageOps

from bot.core.evidence import Image
from bot.files.limits import MAX_PIXELS
from bot.files.upload import Part, Unreadable, Upload

LONGEST_SIDE = 1568  # providers scale anything larger down themselves
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")
_LARGEST_PNG = 400_000


def read(file: Upload) -> list[Part]:
    PIL.Image.MAX_IMAGE_PIXELS = MAX_PIXELS
    try:
        with warnings.catch_warnings(action="error", category=PIL.Image.DecompressionBombWarning):
            picture = PIL.Image.open(io.BytesIO(file.data), formats=_FORMATS)
    except (PIL.Image.DecompressionBombWarning, PIL.Image.DecompressionBombError):
        raise Unreadable(f"it has more than {MAX_PIXELS // 10**6} megapixels. Send a smaller copy.") from None
    several = picture.format != "MPO" and getattr(picture, "is_animated", False)  # MPO is a phone's ordinary photo
    notes = [f"Only the first frame or page of {file.name} was read."] if several else []
    picture.draft(None, (LONGEST_SIDE, LONGEST_SIDE))
    return [encode(file.name, ImageOps.exif_transpose(picture)), *notes]


def encode(name: str, picture: PIL.Image.Image) -> Image:
    """PNG keeps small print sharp; JPEG is for what PNG cannot make small. Neither keeps the camera's metadata."""
    if picture.mode.startswith("I;16"):
        picture = picture.point(lambda level: level / 256)  # converting would clip it to white
    picture = picture.convert("RGBA" if picture.has_transparency_data else "RGB")
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    flat = PIL.Image.new("RGB", picture.size, "white")
    flat.paste(picture, mask=picture if picture.mode == "RGBA" else None)
    flat.save(png := io.BytesIO(), "PNG", compress_level=3)
    if png.tell() <= _LARGEST_PNG:
        return Image(name=name, media_type="image/png", data=png.getvalue())
    flat.save(jpeg := io.BytesIO(), "JPEG", quality=85)
    return Image(name=name, media_type="image/jpeg", data=jpeg.getvalue())
