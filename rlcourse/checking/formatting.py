"""Write cases and outputs so that a student can read them and work them by hand."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np

from rlcourse.checking.exercise import Case, Exercise
from rlcourse.checking.exercise import call as plain_call
from rlcourse.mdp import MDP, Transition

LINE = 90
MAX_LINES = 30


def listed(words: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def show(value: Any, as_code: bool = False) -> str:
    """Write a value on one line. As code, it can be pasted into a cell."""
    if isinstance(value, np.ndarray):
        if value.size > 200:
            return f"<array of shape {value.shape}>"
        text = show(value.tolist(), as_code)
        return f"np.array({text})" if as_code else text
    if isinstance(value, float | np.floating):
        return repr(float(value)) if as_code else f"{value + 0.0:.6g}"
    if isinstance(value, np.generic):
        return show(value.item(), as_code)
    if isinstance(value, list | tuple):
        items = ", ".join(show(item, as_code) for item in value[:200])
        items += f", ... ({len(value)} in all)" * (len(value) > 200)
        if isinstance(value, Transition):
            return f"Transition({items})"
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    if isinstance(value, dict):
        pairs = (f"{show(key, as_code)}: {show(item, as_code)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    return repr(value)


def term(value: float) -> str:
    """Write a number that follows an operator, and so needs brackets if it is negative."""
    return f"({show(float(value))})" if value < 0 else show(float(value))


def block(value: Any) -> str:
    """Write a value on as many lines as it needs, up to a limit."""
    if isinstance(value, MDP):
        lines = _mdp_lines(value)
    elif len(text := show(value)) <= LINE:
        return text
    elif isinstance(value, list | np.ndarray) and isinstance(value[0], list | tuple | np.ndarray):
        rows = ",\n ".join(show(row) for row in value[: MAX_LINES + 1])
        lines = [part for row in f"[{rows}]".splitlines() for part in textwrap.wrap(row, LINE)]
    else:
        lines = textwrap.wrap(text[: LINE * (MAX_LINES + 1)], LINE)
    return "\n".join(lines[:MAX_LINES] + ["..."] * (len(lines) > MAX_LINES))


def _mdp_lines(mdp: MDP) -> list[str]:
    lines = [f"an MDP with gamma = {mdp.gamma:g}"]
    for s in range(min(mdp.n_states, MAX_LINES)):
        if mdp.terminal[s]:
            lines.append(f"state {s} is terminal")
            continue
        for a in range(mdp.n_actions):
            outcomes = (
                f"to {t} (chance {mdp.P[s, a, t]:.4g}, reward {mdp.R[s, a, t] + 0.0:.4g})"
                for t in np.flatnonzero(mdp.P[s, a])
            )
            lines.append(f"state {s}, action {a}: " + ", ".join(outcomes))
    return lines


def _labelled(items: Any) -> str:
    return "\n".join(
        f"{label} = " + block(value).replace("\n", "\n" + " " * (len(str(label)) + 3))
        for label, value in items
    )


def with_booleans(got: Any, expected: Any) -> Any:
    """A result is judged as floats. Turn its 1s and 0s back where True and False are expected."""
    if isinstance(expected, dict) and isinstance(got, dict):
        return {key: with_booleans(part, expected.get(key)) for key, part in got.items()}
    if isinstance(expected, tuple) and type(got) is type(expected) and len(got) == len(expected):
        parts = tuple(map(with_booleans, got, expected))
        return Transition(*parts) if isinstance(got, Transition) else parts
    is_boolean = isinstance(expected, bool | np.ndarray) and np.asarray(expected).dtype == bool
    if is_boolean and isinstance(got, float | np.ndarray) and np.isin(got, (0, 1)).all():
        return np.asarray(got, bool)
    return got


def output(value: Any, names: Sequence[str]) -> str:
    if isinstance(value, tuple) and len(value) == len(names):
        return _labelled(zip(names, value))
    return _labelled(value.items()) if isinstance(value, dict) and value else block(value)


def call(name: str, exercise: Exercise, case: Case) -> str:
    """Write a case as a call, if it is a short one, and otherwise a part to a line."""
    case = {key: value for key, value in case.items() if key != "seed"}
    text = f"{name}({', '.join(f'{key}={show(value, True)}' for key, value in case.items())})"
    direct = exercise.probe is plain_call and exercise.arguments is dict
    fits = len(text) <= 1.5 * LINE and "MDP(" not in text
    lines = text if direct and fits else _labelled(case.items())
    return "\n".join([lines, *textwrap.wrap(exercise.legend, LINE)])
