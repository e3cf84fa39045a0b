"""The student's own copy of the course."""

import itertools
import json
from pathlib import Path

import click

from rlcourse import cells, setup_cell
from rlcourse.commands.writing import write_whole

START_PAGE = "START_HERE.ipynb"
_PACKAGE = Path(__file__).parents[1]
# A wheel carries the notebooks inside the package; a checkout has them beside it.
NOTEBOOKS = next(p for p in (_PACKAGE / "notebooks", _PACKAGE.parent / "notebooks") if p.is_dir())


def copy_missing(folder: Path) -> list[str]:
    """Copy the course's files that are absent from a folder. Nothing there is ever changed."""
    folder.mkdir(parents=True, exist_ok=True)
    copied = []
    for source in sorted(NOTEBOOKS.iterdir()):
        target = folder / source.name
        if source.is_file() and not (target.exists() or target.is_symlink()):
            write_whole(target, source.read_bytes())
            copied.append(source.name)
    return copied


def copy_blank(lesson: str, folder: Path) -> Path:
    """Write a blank copy of a notebook, given by its number or name, under an unused name."""
    wanted = lesson.strip().removesuffix(".ipynb").casefold()
    blanks = sorted(NOTEBOOKS.glob("*.ipynb"))
    for source in blanks:
        name = source.stem.casefold()
        number, _, topic = name.partition("_")
        if wanted == name or (number.isdigit() and wanted in (number, str(int(number)), topic)):
            return _write_new(folder, source.stem, source.read_bytes())
    known = ", ".join(source.stem for source in blanks)
    raise click.ClickException(f"There is no notebook {lesson!r}. There are: {known}.")


def write_notebook(folder: Path, stem: str, notebook: cells.Notebook) -> Path:
    """Write a new notebook, which installs rlcourse from where the installed notebooks do."""
    address = ""
    if (page := NOTEBOOKS / START_PAGE).exists():  # a bundle with no assignment has none
        first_cell = json.loads(page.read_bytes())["cells"][0]
        address = setup_cell.address_in(cells.text(first_cell["source"])) or ""
    text = json.dumps(setup_cell.add(notebook, address), indent=1)
    return _write_new(folder, stem, text.encode())


def _write_new(folder: Path, stem: str, data: bytes) -> Path:
    """Write a notebook under a name that no file has, so that nobody's answers are lost."""
    names = itertools.chain([stem], (f"{stem}-{copy}" for copy in itertools.count(2)))
    paths = (folder / f"{name}.ipynb" for name in names)
    path = next(path for path in paths if not (path.exists() or path.is_symlink()))
    try:
        write_whole(path, data)
    except OSError as error:
        raise click.ClickException(f"Cannot write {path}: {error.strerror}.") from None
    return path
