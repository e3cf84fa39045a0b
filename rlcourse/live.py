"""Show widgets so that a saved notebook keeps what they last showed.

A widget exists only in its kernel. Without that kernel JupyterLab prints an error in its place,
whatever else the same output holds. So a `Live` box makes two outputs: first a *still*, which is
ordinary HTML that is kept up to date, and then the widgets. Each has a style sheet that hides the
other when it should. An export or an untrusted notebook draws no widgets, and so shows the still.

    counter = Live([button], "count again")
    counter.keep({"text/plain": "Clicked 0 times"})  # and again after every change
    display(counter)
"""

import json
from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

import ipywidgets
from IPython.display import DisplayHandle, display

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"

# JupyterLab puts its error in the output after the still.
_HIDE_DEAD_WIDGETS = """<style>
.jp-OutputArea-child:has(.rlcourse-still) + .jp-OutputArea-child:not(:has(.rlcourse-live))
{display: none}</style>"""

# No style sheet reaches from one of Colab's frames into another, but Colab tells a frame whether
# its output comes from the running kernel.
_HIDE_STILL_ON_COLAB = """<script>if (window.google?.colab?.kernel?.accessAllowed)
document.querySelector(".still-%s").hidden = true</script>"""

# JupyterLab marks the widgets whose kernel has gone, with icons that would push them out of place.
# Where nothing marks them, the way to wake them always shows.
_WHILE_LIVE = """<style>
.still-%(id)s, .jp-OutputArea-child:has(.still-%(id)s),
.jp-NotebookPanel .rlcourse-live:not(.jupyter-widgets-disconnected) > .rlcourse-wake
{display: none}
.rlcourse-live::before, .rlcourse-live .jupyter-widgets-disconnected::before
{content: none !important}
.rlcourse-live.jupyter-widgets-disconnected :is(button, .widget-slider)
{opacity: 0.5; pointer-events: none}</style>"""

# JupyterLab would take these keys from a button or a slider, to edit the cell or to leave it.
# A widget with the class rlcourse-status is read aloud by a screen reader when it changes.
_MAKE_ACCESSIBLE = """
box.onkeydown = event => {
  if (/^(Enter|Arrow)/.test(event.key) && !(event.shiftKey || event.ctrlKey || event.metaKey))
    event.stopPropagation();
};
box.querySelector(".rlcourse-status")?.setAttribute("role", "status");"""


def script(code: str, **values: Any) -> str:
    """HTML for an `ipywidgets.HTML` in a `Live` box, which runs JavaScript each time it is set.

    The code can read `box`, the box's element, and `values`. A widget runs no script elements, so
    the code is the error handler of an empty image.
    """
    handler = (
        'const box = this.closest(".rlcourse-live"), values = JSON.parse(this.dataset.values);'
        f"if (box) {{{code}}}"
    )
    return (
        '<img alt="" style="display:none" src="data:," '
        f'data-values="{escape(json.dumps(values))}" onerror="{escape(handler)}">'
    )


class Live(ipywidgets.VBox):
    """A column of widgets that leaves a still behind. Call `keep` whenever what it shows changes.

    `purpose` completes "Run the cells above and then this one to ...". Display the box itself:
    inside another widget it leaves no still.
    """

    def __init__(self, children: Iterable[ipywidgets.Widget], purpose: str) -> None:
        super().__init__()
        self.add_class("rlcourse-live")
        self._wake = f"Run the cells above and then this one to {purpose}."
        note = escape(f"No response? {self._wake}")
        styles = _WHILE_LIVE % {"id": self.model_id}
        footer = ipywidgets.HTML(styles + script(_MAKE_ACCESSIBLE) + note)
        footer.add_class("rlcourse-wake")
        self.children = (*children, footer)
        self._handle: DisplayHandle | None = None
        self.keep({"text/plain": ""})

    def keep(self, bundle: Mapping[str, str]) -> None:
        """Set the still from an output's MIME bundle, which has at least "text/plain"."""
        text, note = bundle["text/plain"], f"This is a saved view. {self._wake}"
        html = bundle.get("text/html", f'<div style="white-space:pre-wrap">{escape(text)}</div>')
        self.still = {
            **bundle,
            "text/plain": f"{text}\n{note}".strip(),
            "text/html": (
                f'<div class="rlcourse-still still-{self.model_id}">'
                f"{html}<div><i>{escape(note)}</i></div></div>"
                f"{_HIDE_DEAD_WIDGETS}{_HIDE_STILL_ON_COLAB % self.model_id}"
            ),
        }
        if self._handle:
            self._handle.update(self.still, raw=True)

    def _ipython_display_(self, **options: Any) -> None:
        self._handle = self._handle or DisplayHandle()
        self._handle.display(self.still, raw=True)
        view = {"model_id": self.model_id, "version_major": 2, "version_minor": 0}
        display({WIDGET_VIEW: view, "text/plain": ""}, raw=True)
