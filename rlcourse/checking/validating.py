"""Fail a cell under nbgrader, which passes any cell that raises nothing."""

import os

from rlcourse.checking.result import Result


class NotPassed(AssertionError):
    def _render_traceback_(self) -> list[str]:
        """IPython, and so nbgrader's Validate button, shows these lines in place of a traceback."""
        return str(self).splitlines()


def under_nbgrader() -> bool:
    return bool(os.environ.get("NBGRADER_EXECUTION"))


def fail_under_nbgrader(result: Result) -> Result:
    """Raise the result's message if nbgrader is running the notebook. Otherwise return it."""
    if under_nbgrader():
        raise NotPassed(str(result))
    return result
