"""The start page's table of progress, with a link to where to go on."""

import re
from collections.abc import Callable, Sequence
from html import escape
from pathlib import Path
from urllib.parse import quote

from rlcourse import cells
from rlcourse.commands.overview import Standing, where_to_go_on

HEADINGS = ("Notebook", "Checks that pass", "Still to do")
ALL_DONE = "Every check here passes. Go on with a practice midterm, a challenge or the project."
_SECTION = re.compile(r"^## +(.+)$", re.M)
_LEFT = ' style="text-align:left"'


def describe(standings: Sequence[Standing], address_of: Callable[[Path], str]) -> tuple[str, str]:
    """As plain text, and as HTML. `address_of` gives the link to a file."""

    def link(standing: Standing, anchor: str = "") -> str:
        return f'<a href="{address_of(standing.path)}{anchor}">{escape(standing.path.stem)}</a>'

    advice = advice_html = ALL_DONE
    if going_on := where_to_go_on(standings):
        verb = "Go on with" if any(one.is_begun for one in standings) else "Begin with"
        exercise = going_on.to_do[0] if going_on.to_do else ""
        place = f", at {exercise}." if exercise else "."
        advice = f"{verb} {going_on.path.stem}{place}"
        advice_html = f"{verb} {link(going_on, _anchor(going_on, exercise))}{escape(place)}"

    begun = [one for one in standings if one.is_begun]
    finished = sum(one.is_done for one in standings)
    count = (
        f"Your lessons, as last saved: {finished} with every check passed, "
        f"{len(begun) - finished} begun, {len(standings) - len(begun)} not begun."
    )
    lines = [f"{one.path.stem}: " + "; ".join(filter(None, _facts(one))) for one in begun]
    rows = [_row("td", [link(one), *map(escape, _facts(one))]) for one in begun]
    table = f"<table>{_row('th', HEADINGS)}{''.join(rows)}</table>" if rows else ""
    html = (
        '<div class="rlcourse-progress tex2jax_ignore mathjax_ignore">'
        f"<p><b>{advice_html}</b></p>{table}<p>{count}</p></div>"
    )
    return "\n".join([advice, *lines, count]), html


def _row(tag: str, contents: Sequence[str]) -> str:
    return "<tr>" + "".join(f"<{tag}{_LEFT}>{content}</{tag}>" for content in contents) + "</tr>"


def _facts(standing: Standing) -> tuple[str, str]:
    """How many checks pass, and what is left."""
    if not standing.result:
        return "unknown", standing.problem or "It has changed. Run this cell to check it."
    total, to_do = len(standing.result["exercises"]), standing.to_do
    left = [to_do[0] + f" and {len(to_do) - 1} more" * (len(to_do) > 1)] if to_do else []
    if unwritten := len(standing.result["unwritten"]):
        left.append(f"{unwritten} written answer" + "s" * (unwritten > 1))
    return f"{total - len(to_do)} of {total}" + " ✓" * standing.is_done, "; ".join(left)


def _anchor(standing: Standing, exercise: str) -> str:
    """The link to the section that holds an exercise."""
    heading = ""
    for cell in standing.work.notebook["cells"] if standing.work and exercise else ():
        if exercise in (cells.grade_id(cell), cells.header_name(cell["source"])):
            return heading and "#" + quote(heading.replace(" ", "-"))
        if cell["cell_type"] == "markdown":
            heading = [heading, *_SECTION.findall(cell["source"])][-1].strip()
    return ""
