"""An operator's pictures. Each is drawn afresh as a square PNG, so nothing else of the upload is served."""

import hashlib
from io import BytesIO
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.core.files import File
from PIL import Image, ImageOps

from apps.policy.models import Picture, Policy

LARGEST_UPLOAD = 5 << 20
LONGEST_SIDE, SHORTEST_SIDE = 5000, 96
_FORMATS = ["PNG", "JPEG", "WEBP", "GIF"]


class Shape(NamedTuple):
    sides: tuple[int, ...]
    ground: str  # what shows around and through the picture


LOGO = Shape((192, 512), "#fff0")
SHARE_PICTURE = Shape((300,), "#fff")  # WeChat shows what is transparent as black


def address_of(digest: str, side: int) -> str:
    return digest and f"/pictures/{digest}-{side}.png"


def draw(upload: "File[Any]", shape: Shape) -> list[Picture]:
    """One for each of the shape's sides, not yet stored. Raises ValidationError."""
    image = _read(upload)
    pngs = {side: _square(image, side, shape.ground) for side in shape.sides}
    digest = hashlib.sha256(b"".join(pngs.values())).hexdigest()[:16]
    return [Picture(digest=digest, side=side, png=png) for side, png in pngs.items()]


def store(pictures: list[Picture], policy: Policy) -> None:
    """And drop those that the settings no longer name."""
    Picture.objects.bulk_create(pictures, ignore_conflicts=True)
    Picture.objects.exclude(digest__in=[policy.logo, policy.share_picture]).delete()


def _read(upload: "File[Any]") -> Image.Image:
    if upload.size > LARGEST_UPLOAD:
        raise ValidationError(f"图片不能超过 {LARGEST_UPLOAD >> 20} MB。")
    too_long = ValidationError(f"图片的宽和高都不能超过 {LONGEST_SIDE} 像素，请先缩小。")
    try:
        image = Image.open(upload, formats=_FORMATS)
        if max(image.size) > LONGEST_SIDE:  # known from its header, before any of it is unpacked
            raise too_long
        if min(image.size) < SHORTEST_SIDE:
            raise ValidationError(f"图片太小了，宽和高都至少要 {SHORTEST_SIDE} 像素。")
        image.getexif()
        image.info.pop("exif", None)  # once read: Pillow would write it back, and fails on a faulty tag
        upright = ImageOps.exif_transpose(image)
        if upright.mode == "I;16":  # `convert` would clip these greys to white
            upright = upright.point(lambda grey: grey / 257)
        return upright.convert("RGBA")
    except Image.DecompressionBombError:
        raise too_long from None
    except (OSError, SyntaxError, ValueError):
        raise ValidationError("打不开这个文件。请上传完整的 PNG、JPG、WebP 或 GIF 图片。") from None


def _square(image: Image.Image, side: int, ground: str) -> bytes:
    fitted = ImageOps.pad(image, (side, side), Image.Resampling.LANCZOS, "#fff0")
    png = BytesIO()
    Image.alpha_composite(Image.new("RGBA", fitted.size, ground), fitted).save(png, "PNG")
    return png.getvalue()
