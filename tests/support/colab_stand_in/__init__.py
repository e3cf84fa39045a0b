"""Stands in for `google.colab`, with the signatures of github.com/googlecolab/colabtools.

A folder stands for the student's browser. It has `uploads/`, `downloads/` and `open.ipynb`.
"""

import os
from pathlib import Path

BROWSER = Path(os.environ["STAND_IN_BROWSER"])


def load_ipython_extension(shell):
    """Colab's kernel has this package loaded before any cell runs."""
