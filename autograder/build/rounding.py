"""Compare recorded outputs, whose last digits differ from one machine to another."""

import math
from typing import Any

ROUNDING = 2e-5  # a check allows five times as much


def same_but_for_rounding(old: Any, new: Any) -> bool:
    if isinstance(old, dict) and isinstance(new, dict):
        return old.keys() == new.keys() and all(
            same_but_for_rounding(old[key], new[key]) for key in old
        )
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(same_but_for_rounding, old, new))
    if isinstance(old, float) and isinstance(new, float):
        both_nan = math.isnan(old) and math.isnan(new)
        return both_nan or math.isclose(old, new, rel_tol=ROUNDING, abs_tol=ROUNDING / 10)
    return old == new
