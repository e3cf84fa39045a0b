"""A student's cells and files, as the pieces that a marking page shows."""

import base64
import html
import io
from collections.abc import Iterable
from pathlib import Path

from PIL import Image, ImageOps

from autograder import markup
from autograder.grading.sanitizing import PICTURES
from rlcourse import cells
from rlcourse.cells import Cell

LARGE_PICTURE = 400_000  # characters of base64; a larger one is shrunk, as photographs must be
PICTURE_SIDE = 2000  # pixels


def cells_html(shown: Iterable[Cell]) -> str:
    return "".join(f'<div class="cell">{_cell_html(cell)}</div>' for cell in shown)


def _cell_html(cell: Cell) -> str:
    if cell["cell_type"] != "code":
        pasted = {name: _shrunk(data) for name, data in markup.pasted_pictures(cell).items()}
        source = markup.INLINE_PICTURE.sub(lambda found: _shrunk(found[0]), cell["source"])
        return markup.student_html(source, pasted)
    parts = [f'<pre class="code">{html.escape(cell["source"])}</pre>']
    for output in cell.get("outputs", ()):
        bundle = output.get("data") or {"text/plain": output.get("text")}
        if kind := next((kind for kind in PICTURES if kind in bundle), None):
            address = _shrunk(f"data:{kind};base64,{cells.text(bundle[kind])}")
            parts.append(markup.figure_html(address, bundle))
        else:
            parts.append(f"<pre>{html.escape(cells.text(bundle.get('text/plain')))}</pre>")
    return "".join(parts)


def document(path: Path) -> dict[str, str]:
    """A picture or a text as "html", and anything else as "data" for the browser to open."""
    data, suffix = path.read_bytes(), path.suffix.casefold()
    shown = {"name": path.name, "suffix": suffix}
    if suffix in (".md", ".tex", ".txt"):
        text = data.decode("utf-8-sig", "replace")
        as_typed = f"<pre>{html.escape(text)}</pre>"
        return shown | {"html": markup.student_html(text) if suffix == ".md" else as_typed}
    encoded = base64.b64encode(data).decode()
    if suffix in (".png", ".jpg", ".jpeg"):
        address = _shrunk(f"data:image/{'png' if suffix == '.png' else 'jpeg'};base64,{encoded}")
        return shown | {"html": markup.student_html("", {"picture": address})}
    return shown | {"data": encoded}


def _shrunk(address: str) -> str:
    if len(address) <= LARGE_PICTURE:
        return address
    try:
        data = io.BytesIO(base64.b64decode(address.partition(",")[2]))
        with Image.open(data, formats=["PNG", "JPEG"]) as original:
            original.thumbnail((PICTURE_SIDE, PICTURE_SIDE))
            picture = ImageOps.exif_transpose(original).convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError):
        return address  # the browser may make more of it
    on_paper = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)
    on_paper.convert("RGB").save(smaller := io.BytesIO(), "JPEG", quality=75)
    return f"data:image/jpeg;base64,{base64.b64encode(smaller.getvalue()).decode()}"
