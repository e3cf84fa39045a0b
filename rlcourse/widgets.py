"""Pictures that you can move."""

import gc
from base64 import b64decode
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from html import escape
from math import ceil
from typing import Any

import ipywidgets
import matplotlib.pyplot as plt
import numpy as np
from IPython.display import display
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure, SubplotParams
from PIL import Image

from rlcourse.live import Live, script
from rlcourse.plots.descriptions import describe
from rlcourse.plots.showing import picture_bundle

# ipywidgets cannot name a picture, a slider's handle or a player's buttons for a screen reader.
_NAME_THE_PARTS = """
box.querySelector('.widget-image')?.setAttribute('alt', values.alt);
box.querySelectorAll('.widget-slider').forEach((slider, number) => {
  const [name, value] = values.sliders[number];
  const handle = slider.querySelector('.noUi-handle, .ui-slider-handle');
  handle?.setAttribute('aria-label', name);
  handle?.setAttribute('aria-valuetext', value);
});
for (const [icon, name] of [
  ['pause', 'Pause'], ['play', 'Play or pause'], ['stop', 'Stop'], ['retweet', 'Repeat']
]) {
  const button = box.querySelector(`.widget-play .fa-${icon}`)?.parentElement;
  if (button && !button.title) button.setAttribute('aria-label', button.title = name);
}"""


@contextmanager
def _collecting_only_new_garbage() -> Iterator[None]:
    """Free a figure at once, without searching all the kernel's objects.

    Left to itself, Python makes that search every few figures, and it takes longer than a picture.
    """
    gc.freeze()
    try:
        yield
    finally:
        gc.collect()
        gc.unfreeze()


class Explorer(Live):
    """Sliders above a picture that `draw` makes with Matplotlib. Each picture is drawn once."""

    def __init__(
        self,
        draw: Callable[..., Any],
        choices: dict[str, Iterable[Any]],
        start: Mapping[str, Any] | None = None,
        purpose: str = "use the sliders",
    ) -> None:
        self.draw = draw
        self.sliders = {name: _slider(name, list(values)) for name, values in choices.items()}
        for name, value in (start or {}).items():
            self.sliders[name].value = value
        self.render = lru_cache(maxsize=512)(self._render)
        self.image = ipywidgets.Image(format="png", layout={"max_width": "100%", "margin": "0"})
        self.names = ipywidgets.HTML(layout={"display": "none"})
        picture = ipywidgets.Box([self.image, self.names])
        super().__init__([*self.sliders.values(), picture], purpose)
        self._redraw()
        for slider in self.sliders.values():
            slider.observe(self._redraw, "index")

    @_collecting_only_new_garbage()
    def _render(self, *values: Any) -> dict[str, str]:
        """The picture for these values and its description, as a MIME bundle."""
        earlier = set(plt.get_fignums())
        try:
            plt.figure()  # or plt.plot would draw on a figure that the cell left open
            self.draw(**dict(zip(self.sliders, values)))
            return picture_bundle(_drawn(plt.gcf()), describe(plt.gcf()))
        finally:
            for number in set(plt.get_fignums()) - earlier:
                plt.close(number)

    def _redraw(self, change: Any = None) -> None:
        picture = self.render(*(slider.value for slider in self.sliders.values()))
        settings = [(slider.description, slider.label) for slider in self.sliders.values()]
        self.image.value = b64decode(picture["image/png"])
        self.names.value = script(_NAME_THE_PARTS, alt=picture["text/plain"], sliders=settings)
        caption = escape(", ".join(f"{name} = {value}" for name, value in settings))
        self.keep(picture | {"text/html": f"<div>{caption}</div>{picture['text/html']}"})


def _drawn(figure: Figure) -> Image.Image:
    """Draw a figure once, where `savefig` would draw it twice: for its layout, and to keep."""
    has_own_margins = vars(figure.subplotpars) != vars(SubplotParams())
    if not (figure.get_layout_engine() or has_own_margins):
        figure.set_layout_engine("tight")  # or its labels could be cut off
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return Image.fromarray(np.asarray(canvas.buffer_rgba()))


def _slider(name: str, values: list[Any]) -> ipywidgets.SelectionSlider:
    labels = [f"{value:.4g}" if isinstance(value, float) else str(value) for value in values]
    return ipywidgets.SelectionSlider(
        options=list(zip(labels, values)),
        description=name.replace("_", " "),
        style={"description_width": "110px"},
        layout={"width": "480px", "max_width": "95%"},
    )


def explore(
    draw: Callable[..., Any], *, start: Mapping[str, Any] | None = None, **choices: Iterable[Any]
) -> None:
    """Show `draw(**values)` with a slider for each keyword: `explore(draw, sweep=range(10))`.

    A slider starts at its first value, unless `start` gives another: `start={"sweep": 3}`.
    """
    display(Explorer(draw, choices, start))


def watch(
    env: Any,
    act: Callable[[Any], Any],
    draw: Callable[[Any], Any] | None = None,
    *,
    seed: int = 0,
    max_steps: int = 200,
) -> None:
    """Run one episode in which `act(state)` picks the actions, and show it with a play button.

    `draw(state)` makes a Matplotlib picture of one state. A gridworld needs none.
    """
    picture = draw or (lambda state: _agent_on_grid(env.unwrapped.mdp, state))
    state, _ = env.reset(seed=seed)
    history = [(np.copy(state)[()], 0.0)]
    for _ in range(max_steps):
        state, reward, terminated, truncated, _ = env.step(act(state))
        history.append((np.copy(state)[()], history[-1][1] + reward))
        if terminated or truncated:
            break

    def frame(step: int) -> None:
        picture(history[step][0])
        plt.gca().set_title(f"step {step}, reward so far {history[step][1]:g}".replace("-", "−"))

    explorer = Explorer(frame, {"step": range(len(history))}, purpose="play the episode")
    slider, last = explorer.sliders["step"], len(history) - 1
    stride = 1 + len(history) // 100  # a long episode skips frames, to play in 20 seconds
    play = ipywidgets.Play(max=ceil(last / stride), interval=200)
    to_step, to_tick = lambda tick: min(tick * stride, last), lambda step: ceil(step / stride)
    ipywidgets.link((play, "value"), (slider, "index"), (to_step, to_tick))
    explorer.children = (ipywidgets.HBox([play, slider]), *explorer.children[1:])
    display(explorer)


def _agent_on_grid(mdp: Any, state: int) -> None:
    from rlcourse import plots

    ax = plots.grid(mdp)
    row, column = divmod(state, len(mdp.layout.rows[0]))
    ax.scatter(column, row, s=260, color=plots.COLOURS[0])  # the state after an exit is off the map
