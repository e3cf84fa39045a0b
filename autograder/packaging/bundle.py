"""What students install and open: `rlcourse` without the grader, and the released assignments."""

from pathlib import Path

from autograder.build.setting_up import with_setup_cell
from autograder.course.folder import Course
from autograder.errors import Problem
from autograder.grading.submission import Files
from autograder.packaging import archives
from autograder.packaging.start_page import start_page
from autograder.releasing.handouts import Handout, read_handout
from autograder.releasing.release import current_spec
from rlcourse import extras
from rlcourse.commands.workspace import NOTEBOOKS, START_PAGE
from rlcourse.exams.notebook import DRILL, NOTES

README = """{title}

You need Python 3.11 or later. Open a terminal in this folder, and run:

  On Linux or macOS
    python3 -m venv ~/rlcourse-python
    ~/rlcourse-python/bin/pip install {wheel}
    ~/rlcourse-python/bin/rlcourse lab

  On Windows, in PowerShell
    py -m venv $HOME\\rlcourse-python
    & $HOME\\rlcourse-python\\Scripts\\pip install {wheel}
    & $HOME\\rlcourse-python\\Scripts\\rlcourse lab

The last command copies the notebooks to rlcourse-work in your home folder, and opens JupyterLab
there. Next time, it is the only one that you need. With a newer bundle, run all three again: new
notebooks are added, and yours are never changed.

The folder `notebooks` has a clean copy of each assignment. Do not work in it: a newer bundle
would overwrite your answers.

In Colab, you need none of those commands. Upload a notebook from `notebooks`
(File > Upload notebook) and run its first cell. If that asks for a file, choose the zip that this
folder came from, or the .whl file here.

To check a notebook and get the file to hand in, run this in a new cell, in JupyterLab or in Colab:

    import rlcourse; rlcourse.submit()
"""
TORCH = """
PyTorch is needed for {assignments}. To install its small CPU build, run this once:

  On Linux or macOS
    ~/rlcourse-python/bin/{install}

  On Windows, in PowerShell
    & $HOME\\rlcourse-python\\Scripts\\{install}
"""
FOLDERS = "\nCopy these from `notebooks` to rlcourse-work yourself, each as a whole folder: {}.\n"


def write_bundle(course: Course, path: Path) -> dict[str, Handout]:
    """Return the assignments that it holds."""
    if not course.released():
        raise Problem("Nothing is released yet. Run `rlgrade release ASSIGNMENT` first.")
    address = course.settings.install_from
    lone: Files = {}
    in_folders: Files = {}  # assignments of several files, whose names could clash
    # An exam's forms are handed out on the day, one to each student.
    assignments = [name for name in course.released() if not course.exam_of(name)]
    specs = {name: current_spec(course, name) for name in assignments}
    handouts = {name: read_handout(course, spec) for name, spec in specs.items()}
    for assignment, handout in handouts.items():
        # A release may be older than the course's address.
        files = {
            name: with_setup_cell(data, address) if name.endswith(".ipynb") else data
            for name, data in handout.files.items()
        }
        if files.keys() == {f"{assignment}.ipynb"}:
            lone |= files
        else:
            in_folders |= {f"{assignment}/{name}": data for name, data in sorted(files.items())}

    # `rlcourse check` needs a lesson's blank, also for one that is handed out later.
    stock = {f"stock/{file.name}": file.read_bytes() for file in sorted(NOTEBOOKS.glob("*.ipynb"))}
    lone |= {file.name: file.read_bytes() for file in NOTEBOOKS.glob("*.html")}  # the notes sheet
    for name in (NOTES, f"{DRILL}.ipynb"):
        lone[name] = with_setup_cell(stock[f"stock/{name}"], address)
    if assignments:
        lone[START_PAGE] = with_setup_cell(start_page(lone.keys()), address)
    notebooks = {f"rlcourse/notebooks/{name}": data for name, data in (lone | stock).items()}
    wheel, content = archives.wheel(
        archives.package_files("rlcourse") | notebooks,
        archives.requirements(),
        {"rlcourse": "rlcourse.cli:main"},
    )
    readme = README.format(title=course.settings.title, wheel=wheel)
    if with_torch := [name for name, spec in specs.items() if spec.needs_torch]:
        readme += TORCH.format(assignments=", ".join(with_torch), install=extras.PIP_INSTALL)
    if in_folders:
        readme += FOLDERS.format(", ".join(sorted({name.split("/")[0] for name in in_folders})))
    files = {"README.txt": readme.encode(), wheel: content}
    files |= {f"notebooks/{name}": data for name, data in (lone | in_folders).items()}
    archives.write_zip(path, {f"rlcourse-bundle/{name}": data for name, data in files.items()})
    return handouts
