"""Open JupyterLab on the student's copy of the course."""

import os
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
from jupyterlab.labapp import LabApp

from rlcourse.commands.start_page import FilesWithProgress
from rlcourse.commands.workspace import START_PAGE, copy_missing

DEFAULT_FOLDER = "~/rlcourse-work"
OPEN_FOLDER = "RLCOURSE_FOLDER"  # set in the terminals and kernels of the JupyterLab that we start


def open_lab(arguments: Sequence[str]) -> None:
    folder, options = _folder_and_options(arguments)
    try:
        copied = copy_missing(folder)
    except OSError as error:
        raise click.ClickException(f"Cannot put the notebooks in {folder}: {error}") from None
    click.echo(f"Your work is in {folder}" + (f" ({len(copied)} new files)" if copied else ""))
    if os.environ.get(OPEN_FOLDER) == str(folder):
        click.echo("JupyterLab has it open already. For a blank lesson, try: rlcourse blank 2")
        return
    click.echo("Leave this window open while you work. To stop, press Ctrl+C twice.")

    if (folder / START_PAGE).exists() and not any("default_url" in option for option in options):
        options.insert(0, f"--LabApp.default_url=/lab/tree/{START_PAGE}")
    # JupyterLab's terminals then open here and find `rlcourse`, with no environment activated.
    os.chdir(folder)
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    os.environ[OPEN_FOLDER] = str(folder)
    if os.name != "nt":  # left to itself, it may start a login shell, which resets PATH
        shell = os.environ.get("SHELL") or "sh"
        LabApp.serverapp_config["terminado_settings"] = {"shell_command": [shell]}
    LabApp.serverapp_config["contents_manager_class"] = FilesWithProgress
    LabApp.serverapp_config["tornado_settings"] = {"page_config_hook": _without_nbgrader}
    LabApp.launch_instance([str(folder), "--allow-root", *options])


def _without_nbgrader(handler: object, page: dict[str, Any]) -> dict[str, Any]:
    """A clone installs nbgrader for instructors. Its menu needs a course and an exchange."""
    return page | {"disabledExtensions": [*page["disabledExtensions"], "@jupyter/nbgrader"]}


def _folder_and_options(arguments: Sequence[str]) -> tuple[Path, list[str]]:
    """The folder may come anywhere. A word after an option such as --port is that option's."""
    folders, options, awaits_value = [], [], False
    for word in arguments:
        if awaits_value or word.startswith("-"):
            options.append(word)
        else:
            folders.append(word)
        is_complete = "=" in word or word.lstrip("-") in LabApp.flags
        awaits_value = word.startswith("-") and not is_complete
    if len(folders) > 1:
        raise click.UsageError("Name one folder. If its name has spaces, put it in quotes.")
    usual = os.environ.get(OPEN_FOLDER) or DEFAULT_FOLDER
    folder = Path(folders[0] if folders else usual).expanduser().resolve()
    if folder.suffix == ".ipynb":
        raise click.UsageError("Name a folder, or none, and open the notebook in JupyterLab.")
    return folder, options
