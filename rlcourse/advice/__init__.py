"""Help with a lesson's cells that are run too early, are interrupted, or leave out quotes.

`install` is called when a notebook imports `check`. JupyterLab's kernels call it sooner, through
`startup.py`, so that the advice is there before any cell has run.
"""

from functools import cache, partial
from typing import Any

from IPython import get_ipython

from rlcourse import cells
from rlcourse.advice import early_answers
from rlcourse.advice.interruptions import Interruptions
from rlcourse.advice.missing_names import explain_missing_name
from rlcourse.checking import catalogue
from rlcourse.checking.runner.bare_words import quoted
from rlcourse.checking.runner.names import functions_defined


@cache
def install() -> None:
    """Watch the cells that this kernel runs. Outside a kernel, as in the grader, do nothing."""
    shell = get_ipython()
    if not hasattr(shell, "kernel"):
        return
    interruptions = Interruptions()
    shell.input_transformers_cleanup.append(partial(_with_words_quoted, shell.user_ns))
    shell.input_transformers_cleanup.append(interruptions.hold_back)
    shell.input_transformers_cleanup.append(early_answers.hold_back)

    def after_cell(result: Any) -> None:
        if result is None or result.info is None:  # the cell never started
            return
        source, error = result.info.raw_cell, result.error_in_exec
        interruptions.after_cell(source, error)
        if type(error) is NameError and error.name:
            explain_missing_name(error.name, source)

    shell.events.register("post_run_cell", after_cell)


def _with_words_quoted(variables: dict[str, Any], lines: list[str]) -> list[str]:
    source = "".join(lines)
    name = cells.header_name(source)
    if not name or name in functions_defined(source) or name not in catalogue.index():
        return lines
    return quoted(source, catalogue.find(name).definition, variables).splitlines(keepends=True)
