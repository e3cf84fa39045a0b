"""A sentence for each kind of mark that Matplotlib draws: lines, points, bars and images."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import Collection, PathCollection, QuadMesh
from matplotlib.container import BarContainer, Container, ErrorbarContainer
from matplotlib.contour import ContourSet
from matplotlib.image import AxesImage
from matplotlib.lines import AxLine, Line2D
from matplotlib.patches import Patch, StepPatch, Wedge
from matplotlib.text import Text

from rlcourse.plots.wording import MAX_LISTED, Scale, by_rows, counted, listed, number, plain, span

FEW_POINTS = 10  # so many are all read out
FEW_CELLS = 100


def finite_rows(points: object) -> np.ndarray:
    rows: np.ndarray = np.ma.filled(np.ma.asarray(points, dtype=float), np.nan).reshape(-1, 2)
    return rows[np.isfinite(rows).all(axis=1)]


class Marks:
    """Reads the marks on one pair of axes. A mark that shows nothing gets an empty sentence."""

    def __init__(self, ax: Axes) -> None:
        self.ax, self.x, self.y = ax, Scale(ax.xaxis), Scale(ax.yaxis)

    def sentence(self, mark: Artist | Container) -> str:
        label = plain(mark.get_label() or "")
        name = f" “{label}”" if label and not label.startswith("_") else ""
        match mark:
            case BarContainer():
                return self._bars(mark, name)
            case ErrorbarContainer():
                return self._error_bars(mark, name)
            case Line2D():
                return self._line(mark, name)
            case PathCollection():
                return self._points(finite_rows(mark.get_offsets()), name) + _colours(mark)
            case AxesImage() | QuadMesh():
                return self._image(mark)
            case ContourSet():
                return f"Contours at {listed(map(number, mark.levels), ', ')}."
            case Text():
                return f"Text: “{plain(mark.get_text())}”." if mark.get_text().strip() else ""
            case Wedge():
                return f"Slice{name}: {(mark.theta2 - mark.theta1) / 360:.0%}."
            case StepPatch():
                heights, edges, _ = mark.get_data()
                return self._curve(np.column_stack([edges[:-1], heights]), name)
            case Patch() | Collection():
                return self._shape(mark, name)
        return ""

    def _at(self, point: np.ndarray) -> str:
        return f"{self.y(point[1])} at {self.x(point[0])}"

    def _line(self, line: Line2D, name: str) -> str:
        if isinstance(line, AxLine):
            x, y = np.asarray(line.get_xy1())
            slope = "" if line.get_slope() is None else f", with slope {number(line.get_slope())}"
            return f"Straight line{name} through ({number(x)}, {number(y)}){slope}."
        points = line.get_xydata()
        if line.get_transform() is self.ax.get_yaxis_transform():
            return f"Horizontal line{name} at {self.y(np.asarray(points)[0, 1])}."
        if line.get_transform() is self.ax.get_xaxis_transform():
            return f"Vertical line{name} at {self.x(np.asarray(points)[0, 0])}."
        if line.get_linestyle() == "None":
            return self._points(finite_rows(points), name)
        return self._curve(np.asarray(points), name)

    def _curve(self, drawn: np.ndarray, name: str) -> str:
        points = finite_rows(drawn)
        if not len(points):
            return f"Line{name} has no finite values."
        xs, ys = points.T
        gaps = len(drawn) - len(points)
        missing = f" It lacks {counted(gaps, 'value')}, which cannot be drawn." if gaps else ""
        if (np.diff(xs) < 0).any() and (np.diff(xs) > 0).any():
            (x0, y0), (x1, y1) = points[[0, -1]]
            return (
                f"Path{name} from ({self.x(x0)}, {self.y(y0)}) to ({self.x(x1)}, {self.y(y1)}), "
                f"within x {span(xs)} and y {span(ys)}.{missing}"
            )
        if len(points) <= FEW_POINTS:
            return f"Line{name}: {listed(map(self._at, points), ', ')}.{missing}"
        if np.ptp(ys) == 0:
            return f"Line{name} stays at {self.y(ys[0])}, for x {span(xs)}.{missing}"
        # Evenly spaced across the picture, so that a logarithmic axis is read fairly.
        across = self.ax.xaxis.get_transform().transform(xs)
        quarters = np.linspace(across[0], across[-1], 5)[1:-1]
        between = dict.fromkeys(abs(across - place).argmin() for place in quarters)
        passes = ", ".join(self._at(points[index]) for index in between)
        read = {number(ys[index]) for index in (0, *between, -1)}
        extremes = "".join(
            f"; {word} {self._at(points[index])}"
            for word, index in (("highest", ys.argmax()), ("lowest", ys.argmin()))
            if number(ys[index]) not in read
        )
        return (
            f"Line{name} starts with {self._at(points[0])}, passes {passes}, "
            f"and ends with {self._at(points[-1])}{extremes}.{missing}"
        )

    def _points(self, points: np.ndarray, name: str) -> str:
        if not len(points):
            return ""
        xs, ys = points.T
        start = counted(len(points), "point") + name
        if len(points) <= FEW_POINTS:
            return f"{start}: {', '.join(f'({self.x(x)}, {self.y(y)})' for x, y in points)}."
        one_category = self.x.has_categories and np.ptp(xs.round()) == 0
        where = self.x.category(xs[0]) if one_category else span(xs)
        varies = np.ptp(xs) > 0 and np.ptp(ys) > 0 and not one_category
        trend = f", correlation {number(round(np.corrcoef(xs, ys)[0, 1], 2))}" if varies else ""
        return f"{start}: x {where}, y {span(ys)}, median y {number(np.median(ys))}{trend}."

    def _bars(self, bars: BarContainer, name: str) -> str:
        if not len(bars):
            return ""
        boxes = np.array([bar.get_bbox().bounds for bar in bars], dtype=float)
        upright = bars.orientation != "horizontal"
        starts, _, widths, heights = (boxes if upright else boxes[:, [1, 0, 3, 2]]).T
        scale, places = self.x if upright else self.y, starts + widths / 2
        if len(bars) > 1 and not scale.names and np.allclose(starts[1:], (starts + widths)[:-1]):
            names = [f"{number(a)} to {number(a + width)}" for a, width in zip(starts, widths)]
        else:
            # A group's bars stand beside their whole numbers.
            is_grouped = len(bars) > 1 and np.allclose(np.diff(places), 1) and widths[0] < 0.5
            names = [scale.category(place) for place in (places.round() if is_grouped else places)]
        start = counted(len(bars), "bar") + name
        read = np.arange(len(bars))
        if len(bars) > FEW_POINTS and (heights == 0).any():
            read = np.flatnonzero(heights)
            start += f", of which {len(bars) - len(read)} are 0"
        if len(read) > MAX_LISTED:
            spaced = read[np.linspace(0, len(read) - 1, FEW_POINTS).astype(int)]
            read = np.unique([*spaced, heights.argmax(), heights.argmin()])
            start += ", among them the highest and the lowest"
        values = listed(f"{names[index]}: {number(heights[index])}" for index in read)
        return f"{start}. {values}." if values else f"{start}."

    def _error_bars(self, bars: ErrorbarContainer, name: str) -> str:
        line, _, whiskers = bars.lines
        ranges = [segment for whisker in whiskers for segment in whisker.get_segments()]
        said = []
        for (x0, y0), (x1, y1) in (ends for ends in ranges if len(ends) == 2):
            if x0 == x1:
                said.append(f"{number(y0)} to {number(y1)} at {self.x.category(x0)}")
            else:
                said.append(f"{number(x0)} to {number(x1)} at {self.y.category(y0)}")
        if line is None:
            return f"Error bars{name}: {listed(said)}."
        middles = listed((number(y) for _, y in finite_rows(line.get_xydata())), ", ")
        return f"Values{name}: {middles}, with error bars {listed(said)}."

    def _image(self, image: AxesImage | QuadMesh) -> str:
        values: np.ma.MaskedArray = np.ma.array(image.get_array(), dtype=float)
        values = np.ma.masked_array(values, ~np.isfinite(values.data))
        size = f"{counted(values.shape[0], 'row')} and {counted(values.shape[1], 'column')}"
        if values.ndim == 3:
            return f"A colour picture of {size}."
        if not values.count():
            return f"An empty heat map of {size}."
        start = f"A heat map of {size}, with values {span(values.compressed())}."
        if values.size <= FEW_CELLS:
            return f"{start} {by_rows(map(number, row) for row in values.filled(np.nan))}"
        if isinstance(image, QuadMesh):
            corners = np.asarray(image.get_coordinates())
            centres = (corners[:-1, :-1] + corners[1:, 1:]) / 2
        else:
            left, right, bottom, top = image.get_extent()
            first, last = (top, bottom) if image.origin == "upper" else (bottom, top)
            xs = np.linspace(left, right, 2 * values.shape[1] + 1)[1::2]
            ys = np.linspace(first, last, 2 * values.shape[0] + 1)[1::2]
            centres = np.stack(np.meshgrid(xs, ys), axis=-1)
        (x0, y0), (x1, y1) = centres.reshape(-1, 2)[[values.argmax(), values.argmin()]]
        return (
            f"{start} It is highest at ({self.x(x0)}, {self.y(y0)}), "
            f"and lowest at ({self.x(x1)}, {self.y(y1)})."
        )

    def _shape(self, shape: Patch | Collection, name: str) -> str:
        paths = [shape.get_path()] if isinstance(shape, Patch) else shape.get_paths()
        to_data = shape.get_transform() - self.ax.transData
        corners = [path.vertices[path.codes != path.CLOSEPOLY] for path in paths]  # type: ignore[index]
        points = finite_rows(np.concatenate([np.empty((0, 2)), *map(finite_rows, corners)]))
        if not len(points):
            return ""
        xs, ys = to_data.transform(points).T
        return f"Shape{name} over x {span(xs)} and y {span(ys)}."


def _colours(points: PathCollection) -> str:
    values = points.get_array()
    if values is None or not np.size(values):
        return ""
    return f" Their colours show values {span(np.asarray(values))}."
