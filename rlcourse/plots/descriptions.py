"""A figure's text alternative: what it shows, in words, for someone who cannot see it.

`describe` reads the words off the figure, so they follow the student's results and the sliders.
Code that knows more than the drawing shows, such as which cell is a wall, calls `describe_as`.
"""

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.container import BarContainer, Container, ErrorbarContainer
from matplotlib.figure import Figure

from rlcourse.plots.marks import Marks
from rlcourse.plots.wording import MAX_LISTED, counted, plain

_WORDS = "_rlcourse_words"  # the attribute in which an artist keeps what `describe_as` was told
_KINDS = {
    "BarContainer": "Bar chart",
    "AxesImage": "Image",
    "QuadMesh": "Image",
    "Line2D": "Line chart",
    "PathCollection": "Scatter plot",
}


def describe_as(drawn: Artist, words: str) -> None:
    """Give the words for one mark, such as a line, or for all that is on some axes so far.

    The axes' title, and marks that are added later, are still read off the figure. Empty words
    leave out a mark that is only decoration.
    """
    if isinstance(drawn, Axes):
        for artist in _artists(drawn):
            setattr(artist, _WORDS, "")
    setattr(drawn, _WORDS, words)


def describe(figure: Figure) -> str:
    """What a Matplotlib figure shows, as plain text. It draws nothing, so it is quick."""
    panels = [
        _panel(ax)
        for ax in figure.axes
        if ax.get_visible() and ax.get_label() != "<colorbar>" and (ax.axison or _artists(ax))
    ]
    if len(panels) > 1:
        numbered = [f"Panel {place}: {panel}" for place, panel in enumerate(panels, 1)]
        panels = [f"{len(panels)} panels.", *numbered]
    headings = [f"{plain(text.get_text())}." for text in figure.texts if text.get_text()]
    return " ".join([*headings, *panels]) or "An empty figure."


def _artists(ax: Axes) -> list[Artist]:
    """What was drawn on the axes, in that order."""
    drawn = {*ax.lines, *ax.collections, *ax.patches, *ax.images, *ax.texts, *ax.artists}
    return [artist for artist in ax.get_children() if artist in drawn and artist.get_visible()]


def _marks(ax: Axes) -> list[Artist | Container]:
    """The same, with each set of bars as one mark."""
    sets = {
        artist: container
        for container in ax.containers
        if isinstance(container, BarContainer | ErrorbarContainer)
        for artist in container.get_children()
        if not hasattr(artist, _WORDS)
    }
    marks = (sets.get(artist, artist) for artist in _artists(ax))
    return list({id(mark): mark for mark in marks}.values())


def _panel(ax: Axes) -> str:
    marks, reader = _marks(ax), Marks(ax)
    titles = (plain(ax.get_title(side)) for side in ("left", "center", "right"))
    title = " ".join(filter(None, titles))
    if hasattr(ax, _WORDS):
        opening = [title and f"“{title}”.", getattr(ax, _WORDS)]
    else:
        present = {type(mark).__name__ for mark in marks}
        kind = next((kind for name, kind in _KINDS.items() if name in present), "Chart")
        opening = [f"{kind} “{title}”." if title else f"{kind}."]
        if ax.axison:
            opening += [_axis("x", ax.xaxis), _axis("y", ax.yaxis)]
    colour_bars = (getattr(mark, "colorbar", None) for mark in marks)
    colours = (bar.ax.get_ylabel() or bar.ax.get_xlabel() for bar in colour_bars if bar)
    opening += [f"Colour: {plain(label)}." for label in colours if label]

    marks = [mark for mark in marks if getattr(mark, _WORDS, None) != ""]
    sentences = [getattr(mark, _WORDS, "") or reader.sentence(mark) for mark in marks[:MAX_LISTED]]
    if len(marks) > MAX_LISTED:
        sentences.append(f"It has {counted(len(marks) - MAX_LISTED, 'more mark')}.")
    if not marks and not hasattr(ax, _WORDS):
        sentences.append("Nothing is drawn on it.")
    return " ".join(filter(None, [*opening, *sentences]))


def _axis(letter: str, axis: Axis) -> str:
    scale = "logarithmic" if axis.get_scale() == "log" else ""
    words = ", ".join(filter(None, [plain(axis.get_label_text()), scale]))
    return words and f"{letter}: {words}."
