"""Installed in the environment's `etc/ipython/startup/`, where IPython runs it as it starts.

It does nothing unless JupyterLab started the kernel for one of the course's notebooks.
"""


def _advise_if_this_is_a_lesson() -> None:
    import contextlib
    import json
    import os
    import sys
    from pathlib import Path

    # Opening a notebook must not run a file that lies beside it, such as a numpy.py.
    path, sys.path = sys.path, [folder for folder in sys.path if folder]
    with contextlib.suppress(OSError, LookupError, TypeError, ValueError):  # it is not a notebook
        if "rlcourse" in json.loads(Path(os.environ["JPY_SESSION_NAME"]).read_bytes())["metadata"]:
            from rlcourse import advice

            advice.install()
    sys.path = path


_advise_if_this_is_a_lesson()
del _advise_if_this_is_a_lesson
