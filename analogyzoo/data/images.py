"""From image files to uint8 panels."""

import io
from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePath

import numpy as np
import xxhash
from PIL import Image, ImageOps, UnidentifiedImageError

from analogyzoo.base.arrays import Array
from analogyzoo.base.errors import ZooError
from analogyzoo.base.task import LARGEST_PANEL, PanelFormat

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".gif", ".tif", ".tiff")
MAX_PIXELS = 50_000_000
"""Eight times the largest benchmark picture."""
MAX_PUZZLE_PIXELS = 200_000_000
SHRINK_ABOVE = 32_000_000
"""A puzzle with more pixels than this has each picture shrunk as it is decoded, so that it fits in memory."""


def open_image(content: bytes) -> Image.Image:
    """Decode a picture as a viewer shows it: upright and 8 bits deep, in mode L, RGB or RGBA."""
    try:
        image: Image.Image = Image.open(io.BytesIO(content))
        if image.width * image.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        image = ImageOps.exif_transpose(image)
    except Image.DecompressionBombError:
        raise ZooError(f"the picture has more than the limit of {MAX_PIXELS:,} pixels") from None
    except UnidentifiedImageError:
        raise ZooError("not a picture") from None
    except (OSError, SyntaxError, ValueError) as error:
        raise ZooError(f"the picture is damaged ({error})") from None
    if image.mode == "F":
        raise ZooError("the picture holds floats, whose scale is unknown. Save it with 8 or 16 bits")
    if image.mode.startswith("I"):
        return Image.fromarray((np.asarray(image) / 257).round().clip(0, 255).astype(np.uint8))
    if image.has_transparency_data:
        return image.convert("RGBA")
    return image if image.mode in ("L", "RGB") else image.convert("RGB")


def open_images(names: Sequence[str], contents: Sequence[bytes]) -> list[Image.Image]:
    """Decode the pictures of one puzzle onto white, and name each one that is bad."""
    pixels = sum(map(_count_pixels, contents))
    if pixels > MAX_PUZZLE_PIXELS:
        raise ZooError(f"its puzzle has {pixels:,} pixels in all, past the limit of {MAX_PUZZLE_PIXELS:,}")
    images = []
    faults = []
    for name, content in zip(names, contents, strict=True):
        try:
            images.append(on_white(open_image(content)))
        except ZooError as error:
            faults.append(f"{PurePath(name).name}: {error}")
            continue
        if pixels > SHRINK_ABOVE and len(contents) > 1:
            images[-1].thumbnail((2 * LARGEST_PANEL, 2 * LARGEST_PANEL))
    if faults:
        raise ZooError(f"its puzzle has {'; '.join(faults)}")
    return images


def _count_pixels(content: bytes) -> int:
    """From the header alone. `open_image` says what is wrong with a file that has none."""
    with suppress(OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        width, height = Image.open(io.BytesIO(content)).size
        return width * height
    return 0


def pixel_digest(panel: Image.Image | Array) -> str:
    """The same for a picture and for a grey array that look the same."""
    grey = panel if isinstance(panel, np.ndarray) else on_white(panel).convert("L")
    return xxhash.xxh3_64_hexdigest(grey.tobytes())


def on_white(image: Image.Image) -> Image.Image:
    if image.mode != "RGBA":
        return image
    ground = Image.new("RGB", image.size, "white")
    ground.paste(image, mask=image)
    return ground


def to_panel(image: Image.Image, format: PanelFormat) -> Array:
    """uint8 `[channels, size, size]`."""
    resized = on_white(image).resize((format.size, format.size), Image.Resampling[format.resize.upper()])
    pixels = np.asarray(resized.convert("L" if format.channels == 1 else "RGB"))
    return np.atleast_3d(pixels).transpose(2, 0, 1)


def to_panels(panels: Sequence[Image.Image] | Array, format: PanelFormat) -> Array:
    """uint8 `[P, channels, size, size]`, from pictures or from grey `[P, H, W]`."""
    if isinstance(panels, np.ndarray) and panels.shape[1:] == (format.size, format.size):
        return panels[:, None] if format.channels == 1 else panels[:, None].repeat(format.channels, axis=1)
    images = map(Image.fromarray, panels) if isinstance(panels, np.ndarray) else panels
    return np.stack([to_panel(image, format) for image in images])


def to_png(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def to_images(panels: Array) -> list[Image.Image]:
    """The pictures of uint8 `[P, channels, H, W]`."""
    return [Image.fromarray(panel[0] if len(panel) == 1 else panel.transpose(1, 2, 0)) for panel in panels]


def has_colour(panels: Array) -> bool:
    """For uint8 `[..., 3, H, W]`. JPEG tints grey by a few levels, which does not count."""
    return bool(np.ptp(panels, axis=-3).max() > 16)
