"""Record what an exercise's mistakes give: each alone, its helpers', and pairs of its own.

If the answer starts as a faulty program, also record that starter, alone and with each mistake.
"""

import json
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

from autograder.build.answers import Answers
from autograder.build.blanking import starter_source
from autograder.build.edited_runs import EditedRuns
from autograder.build.mistakes import Mistake, WrongAnswer
from autograder.build.rounding import same_but_for_rounding
from rlcourse.checking import inspection, plain
from rlcourse.checking.exercise import Exercise
from rlcourse.checking.general import MIN_EVIDENCE
from rlcourse.checking.probing import Outcome
from rlcourse.checking.rule_search import fingerprint
from rlcourse.checking.suite import Suite

PAIR_CASES = 8  # a pair is recorded on the first cases only, to keep the files small
PAIR_BYTES = 1500  # and on fewer, if their outputs are long
Record = dict[str, Any]  # as in `Suite.mistakes`


def wrong_outputs(
    exercise: Exercise,
    suite: Suite,
    answers: Answers,
    mistakes: Mapping[str, Sequence[WrongAnswer]],
    stock: Suite | None = None,
) -> list[Record]:
    name, source = suite.name, answers.sources[suite.name]
    runs = EditedRuns(name, exercise, answers, suite.cases)

    def recorded(mistake: Mistake, edited: dict[str, str], n_cases: int | None = None) -> Record:
        try:
            with warnings.catch_warnings(action="error", category=SyntaxWarning):
                wrong = runs.answer(edited)
            outputs = _outputs(exercise, runs.outcomes(wrong, n_cases))
        except SyntaxError:
            if mistake in own:
                raise
            outputs = []  # two edits that do not go together
        words = dict(name=mistake.name, explanation=mistake.matches, nudge=mistake.nudge)
        return words | {"outputs": outputs}

    own = _with_words(mistakes[name])
    records = [recorded(mistake, {name: mistake.apply(source)}) for mistake in own]
    starter = starter_source(source)
    if starter:
        outputs = _outputs(exercise, runs.outcomes(runs.answer({name: starter})))
        records.append(
            dict(name="starter", explanation="", nudge="", outputs=outputs, starter=True)
        )
    if not exercise.compares:
        return records
    right = _outputs(exercise, ({"value": value} for value in suite.expected))
    known = [right, *(record["outputs"] for record in records)]
    ending = [mistake for mistake, r in zip(own, records) if len(r["outputs"]) == len(suite.cases)]

    # A student may write a helper's work out afresh, and make the helper's mistake there.
    inherited = [
        recorded(
            replace(mistake, matches=f"a version whose `{helper}` step gives {mistake.matches}"),
            {helper: mistake.apply(answers.sources[helper])},
        )
        for helper in inspection.globals_read(answers[name])
        if helper != name and helper in answers.sources
        for mistake in _with_words(mistakes.get(helper, ()))
    ]
    unmended = [
        recorded(_with_the_fault(mistake), {name: mistake.apply(starter)})
        for mistake in own
        if starter and starter.count(mistake.old) == 1
    ]
    records += _distinct(inherited + unmended, known, suite.n_visible)

    edits = list(_pairs(ending, source))
    if stock and (same := _stock_pairs(stock, suite, records, {pair.name for pair, _ in edits})):
        return records + same

    n_cases = min(PAIR_CASES, suite.n_visible)
    while n_cases > MIN_EVIDENCE and len(json.dumps(right[:n_cases])) > PAIR_BYTES:
        n_cases -= 1
    pairs = [recorded(pair, {name: edited}, n_cases) for pair, edited in edits]
    return records + _distinct(pairs, [right, *(r["outputs"] for r in records)], n_cases)


def visible_part(suite: Suite) -> Suite:
    shown = slice(suite.n_visible)
    mistakes = [mistake | {"outputs": mistake["outputs"][shown]} for mistake in suite.mistakes]
    return replace(
        suite, cases=suite.cases[shown], expected=suite.expected[shown], mistakes=mistakes
    )


def _with_words(edits: Sequence[WrongAnswer]) -> list[Mistake]:
    return [edit for edit in edits if isinstance(edit, Mistake) and edit.matches]


def _with_the_fault(mistake: Mistake) -> Mistake:
    """Word a mistake that is made in the starter, without giving the starter's fault away."""
    return replace(
        mistake,
        name=f"{mistake.name}, and the fault is still there",
        matches=f"the faulty program with one change, which gives {mistake.matches}",
        nudge="Undo that change. Which of the symptoms did your guess leave unexplained?",
    )


def _pairs(mistakes: Sequence[Mistake], source: str) -> Iterator[tuple[Mistake, str]]:
    """Each two mistakes that edit different places, as one, with the source that has both."""
    for first, second in combinations(mistakes, 2):
        (start, end, new), (later, last, newer) = sorted(
            m.change_to(source) for m in (first, second)
        )
        if first.name != second.name and end <= later and start != later:
            matches = (
                f"two slips at once. One gives {first.matches} The other gives {second.matches}"
            )
            pair = replace(first, name=f"{first.name}, and {second.name}", matches=matches)
            yield pair, source[:start] + new + source[end:later] + newer + source[last:]


def _stock_pairs(
    stock: Suite, suite: Suite, records: list[Record], names: set[str]
) -> list[Record]:
    """The stock suite's pairs, if all the rest of it is what was just recorded on visible cases.

    Pairs are most of the work of a release, and are recorded on visible cases only.
    """
    pairs = [record for record in stock.mistakes if "derived" in record and record["name"] in names]
    rest = stock.mistakes[: len(stock.mistakes) - len(pairs)]
    shown = visible_part(replace(suite, mistakes=records))
    is_same = same_but_for_rounding(
        [stock.cases, stock.expected, rest], [shown.cases, shown.expected, shown.mistakes]
    )
    return pairs if is_same else []


def _distinct(records: list[Record], known: list[list], n_cases: int) -> list[Record]:
    """Those whose outputs, on these cases, are neither known nor shared with another name."""

    def key(outputs: list) -> str:
        return json.dumps(_shorten(outputs[:n_cases], digits=4))

    by_outputs: dict[str, list[Record]] = {}
    for record in records:
        if sum("value" in output for output in record["outputs"][:n_cases]) >= MIN_EVIDENCE:
            by_outputs.setdefault(key(record["outputs"]), []).append(record)
    taken = set(map(key, known))
    return [
        alike[0] | {"derived": True}
        for outputs, alike in by_outputs.items()
        if outputs not in taken and len({record["name"] for record in alike}) == 1
    ]


def _outputs(exercise: Exercise, outcomes: Iterable[Outcome]) -> list[dict[str, Any]]:
    outputs = []
    for outcome in outcomes:
        if "value" in outcome:
            value = fingerprint(exercise, plain.decode(outcome["value"]))
            outputs.append({"value": _shorten(plain.encode(value))})
        elif "overrun" not in outcome:
            outputs.append({"error": outcome.get("error")})
    return outputs


def _shorten(data: Any, digits: int = 7) -> Any:
    """Seven digits are more than a comparison uses."""
    if isinstance(data, dict):
        return {key: _shorten(value, digits) for key, value in data.items()}
    if isinstance(data, list):
        return [_shorten(item, digits) for item in data]
    return float(f"{round(data, 2 * digits):.{digits}g}") + 0.0 if isinstance(data, float) else data
