"""`check` and `ready`, the two calls that a lesson makes."""

import sys
from functools import partial
from typing import Any

from rlcourse.checking import catalogue, formatting, inspection, plain, slowness
from rlcourse.checking.concepts import Concept
from rlcourse.checking.judging import Judgement
from rlcourse.checking.probing import observe, probe_openly
from rlcourse.checking.result import NOT_ATTEMPTED, Result
from rlcourse.checking.validating import fail_under_nbgrader, under_nbgrader

# For each name, the latest result and the objects that gave it: the answer and all that it reads.
_latest: dict[str, tuple[list[Any], Result]] = {}


def check(answer: Any, name: str | None = None, *, show: bool = True) -> Result:
    """Check an answer, show the result and return it.

    A function is found by its own name; anything else needs `name`. A wrong answer raises nothing,
    except under nbgrader, which would give a silent cell full marks.
    """
    name = _name_of(answer, name)
    result = _evaluate(answer, name)
    if show and not under_nbgrader():
        result = slowness.with_note_if_slow(result, answer)
    if show:
        _show(result)
    graded = not getattr(catalogue.find(name).definition, "example", False)
    if show and graded and not result.passed:
        fail_under_nbgrader(result)
    return result


def ready(*answers: Any) -> bool:
    """Whether all these answers pass. If not, say which ones the cell is waiting for."""
    names = [_name_of(answer, None) for answer in answers]
    waiting = [name for name, answer in zip(names, answers) if not _recall(answer, name).passed]
    if waiting:
        headline = f"This cell is waiting for {formatting.listed(waiting)}."
        advice = f"Run it again once {'that check passes' if len(waiting) == 1 else 'those pass'}."
        _show(Result(waiting[0], NOT_ATTEMPTED, headline, explanation=advice))
    return not waiting


def _name_of(answer: Any, name: str | None) -> str:
    name = name or getattr(answer, "__name__", None)
    if not name or name == "<lambda>":
        raise TypeError(
            "Pass the function itself, as in check(f) and not check(f(x)), or give the "
            'exercise\'s name, as in check(answer, "name").'
        )
    return name


def _evaluate(answer: Any, name: str, callers: tuple[str, ...] = ()) -> Result:
    entry = catalogue.find(name)
    if isinstance(entry.definition, Concept):
        return entry.definition.judge(name, plain.decode(plain.encode(answer)))
    read = inspection.globals_read(answer)

    def is_failing(other: str) -> bool:
        if other not in catalogue.index() or other in (name, *callers):
            return False
        same_lesson = catalogue.index()[other] == catalogue.index()[name]
        if not same_lesson or read[other] is inspection.UNDEFINED:
            return False
        helper = _recall(read[other], other, (name, *callers))
        return not (helper.passed or helper.waits_for)

    report = observe(entry.definition, answer, entry.suite.cases)
    result = Judgement(entry.definition, entry.suite, report).result(is_failing)
    result.run_case = partial(probe_openly, entry.definition, answer)
    _latest[name] = [answer, *read.values()], result
    return result


def _recall(answer: Any, name: str, callers: tuple[str, ...] = ()) -> Result:
    """The last result, if the answer and all that it reads are still the same objects."""
    objects, result = _latest.get(name, ([], None))
    now = [answer, *inspection.globals_read(answer).values()]
    if result is not None and list(map(id, objects)) == list(map(id, now)):
        return result
    return _evaluate(answer, name, callers)


def _show(result: Result) -> None:
    if "IPython" in sys.modules and sys.modules["IPython"].get_ipython():
        result._ipython_display_()
    else:
        print(result)
