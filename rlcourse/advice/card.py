"""The card on which advice is shown."""

from IPython.display import display

from rlcourse.checking.result import NOT_ATTEMPTED, Result


def show(headline: str, explanation: str, other_cell: str = "") -> None:
    """`other_cell` is the source of a cell that the student has to find."""
    lines = [line for line in other_cell.splitlines() if line.strip()]
    rows = (
        [("The cell it needs", "\n".join(lines[:3] + ["..."] * (len(lines) > 3)))]
        if other_cell
        else []
    )
    display(Result("", NOT_ATTEMPTED, headline, rows, explanation=explanation).bundle(), raw=True)
