"""Learn reinforcement learning by doing it: the package that lessons import.

Start at `mdp`, then `envs` for the worlds and `checking` for what `check(...)` does. `cli` is the
`rlcourse` command. Names are imported on first use, so that the command line starts without loading
NumPy.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rlcourse.checking.notebook_api import check, ready
    from rlcourse.commands.in_notebook.calls import blank_copy, export, new_exam, progress, submit
    from rlcourse.mdp import MDP, Transition

__all__ = ["MDP", "Transition", "check", "ready"]
__all__ += ["blank_copy", "export", "new_exam", "progress", "submit"]

_HOMES = {
    "MDP": "mdp",
    "Transition": "mdp",
    "check": "checking.notebook_api",
    "ready": "checking.notebook_api",
} | dict.fromkeys(
    ["blank_copy", "export", "new_exam", "progress", "submit"], "commands.in_notebook.calls"
)
_MODULES = {"data", "envs", "experiments", "extras", "nn", "plots", "truth", "widgets"}


def __getattr__(name: str) -> Any:
    if name == "check" and "ipykernel" in sys.modules:
        import_module("rlcourse.advice").install()
    if name in _HOMES:
        return getattr(import_module(f"rlcourse.{_HOMES[name]}"), name)
    if name in _MODULES:
        return import_module(f"rlcourse.{name}")
    raise AttributeError(f"module 'rlcourse' has no attribute {name!r}")
