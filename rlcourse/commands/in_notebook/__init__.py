"""The commands, as calls in a notebook: `rlcourse.progress()`, `rlcourse.submit()` and the rest.

Start at `calls`. `editors` gets the open notebook from JupyterLab, VS Code or Colab, and `showing`
displays the results.
"""
