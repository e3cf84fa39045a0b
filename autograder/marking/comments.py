"""The comment that a student reads on an answer that was marked by hand."""

from collections.abc import Mapping

from autograder.marking.record import Mark


def comment_text(standing: list[Mark], rubric: Mapping[str, float]) -> str | None:
    """Each item of the rubric, ticked or not, and then every marker's comment."""
    paragraphs = []
    if ticked_by := next((mark for mark in standing if mark.ticked is not None), None):
        lines = [
            f"- ✓ {points:g} of {points:g}: {text}"
            if text in (ticked_by.ticked or ())
            else f"- ✗ 0 of {points:g}: {text}"
            for text, points in rubric.items()
        ]
        lines += [f"- {ticked_by.points:+g} from the marker"] if ticked_by.points else []
        paragraphs.append("\n".join(lines))
    paragraphs += dict.fromkeys(mark.comment.strip() for mark in standing)
    return "\n\n".join(filter(None, paragraphs)) or None


def merged_comment(new: str | None, written: str | None, found: str | None) -> str | None:
    """The new comment, with any lines that were added in formgrader to the one that we wrote."""
    ours = {*(new or "").splitlines(), *(written or "").splitlines()}
    added = "\n".join(line for line in (found or "").splitlines() if line not in ours)
    return "\n\n".join(filter(None, [new, added.strip()])) or None
