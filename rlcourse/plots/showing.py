"""Put each figure's text alternative where a screen reader finds it.

JupyterLab gives a PNG output no `alt`, whatever its metadata says. So a figure is also sent as an
HTML `<img>`, which browsers prefer. The PNG stays, for PDF exports and feedback pages. Both copies
are cut to 256 colours, so that together they are no larger than the original.
"""

import base64
import io
from html import escape
from typing import Any

from IPython import get_ipython
from matplotlib.figure import Figure
from PIL import Image
from PIL.PngImagePlugin import PngImageFile

from rlcourse.plots.descriptions import describe


def picture_bundle(picture: Image.Image, words: str, width: int | None = None) -> dict[str, str]:
    """A notebook's output that shows a picture, and says these words to a screen reader."""
    encoded = base64.b64encode(_small_png(picture)).decode()
    size = f' width="{width}"' if width else ""
    tag = f'<img alt="{escape(words)}"{size} src="data:image/png;base64,{encoded}">'
    return {"text/plain": words, "text/html": tag, "image/png": encoded}


def _small_png(picture: Image.Image) -> bytes:
    picture, png = picture.convert("RGBA"), io.BytesIO()
    if picture.getchannel("A").getextrema() == (255, 255):  # nothing is transparent
        picture = picture.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE)
    picture.save(png, "png")
    return png.getvalue()


def describe_shown_figures() -> None:
    """From now on, every figure that IPython shows as a PNG has its text alternative."""
    if (shell := get_ipython()) is None:
        return
    # A formatter registered for `Figure` would be dropped when the inline backend starts, and
    # would have to draw the figure a second time.
    without_words = shell.display_formatter.format

    def with_words(shown: object, *args: Any, **options: Any) -> tuple[dict, dict]:
        data, metadata = without_words(shown, *args, **options)
        if isinstance(shown, Figure) and (png := data.get("image/png")):
            try:
                words = describe(shown)
            except Exception as error:  # an unusual figure must still be shown
                words = f"A figure that could not be put into words: {error!r}"
            png = base64.b64decode(png) if isinstance(png, str) else png
            picture = PngImageFile(io.BytesIO(png))
            data |= picture_bundle(picture, words, metadata.get("image/png", {}).get("width"))
        return data, metadata

    shell.display_formatter.format = with_words
