"""The checkout's templates, answers to their questions, and ways to run what people type."""

import json
import re
import subprocess
import sys

from click.testing import CliRunner

from autograder import cli
from autograder.build.blanking import REGION, squeeze, telling_lines
from autograder.exams.templates import Library
from rlcourse import setup_cell
from rlcourse.exams import answer_cells
from rlcourse.exams.forms import WRITTEN
from rlcourse.exams.sealing import unseal
from tests.support.lessons import LESSONS, ROOT

LIBRARY = Library(ROOT / "solutions")
_SHELL = """
import contextlib, io, json, sys
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

config = Config(HistoryManager={"enabled": False})
shell = InteractiveShell.instance(config=config, ipython_dir=sys.argv[1])
with contextlib.redirect_stdout(io.StringIO()):
    results = [shell.run_cell(cell, store_history=True) for cell in json.load(sys.stdin)]
for result in results:
    result.raise_error()
print(json.dumps([str(result.result) for result in results]))
"""


def right_answers(questions, prefix="q"):
    return {
        f"{prefix}{number}{letter}": part.shown_key()
        for number, question in enumerate(questions, 1)
        for letter, part in question.lettered()
        if part.kind != WRITTEN
    }


def fill_in(notebook, answers):
    """Type each answer in place of its dots, with no quotation marks."""
    for cell in notebook["cells"]:
        for name, answer in answers.items():
            cell["source"] = cell["source"].replace(f"{name} = ...", f"{name} = {answer}")
    return notebook


def code_of(notebook):
    code = (cell for cell in notebook["cells"] if cell["cell_type"] == "code")
    return [cell["source"] for cell in code if cell.get("id") != setup_cell.CELL_ID]


def questions_of(notebook):
    return unseal(re.search(r'PracticeExam\("(.*)"\)', "\n".join(code_of(notebook)))[1])


def solution_lines_in(texts):
    """The lines of the lessons' solutions that these texts give away."""
    secrets = [
        line
        for lesson in LESSONS.values()
        for cell in lesson.written
        for _, region in REGION.findall(cell["source"])
        for line in telling_lines(region)
    ]
    assert len(secrets) > 100
    shown = squeeze("".join(texts))
    return [line for line in secrets if line in shown]


def rlgrade(course, *arguments, succeeds=True):
    result = CliRunner().invoke(cli.main, [*arguments, "--course", str(course.root)])
    assert (result.exit_code == 0) == succeeds, (result.output, result.exception)
    return result.stdout if succeeds else result.output


def typed_in(text, name="q1a"):
    """The answer that is found in its own cell, when this is typed in place of the dots."""
    return answer_cells.answers(f"# answer: {name}\n# Give it.\n{name} = {text}")[name]


def run_cells(sources, folder):
    """Run cells in a new IPython, and return the value of each as text."""
    command = [sys.executable, "-c", _SHELL, str(folder)]
    return json.loads(subprocess.check_output(command, input=json.dumps(sources).encode()))
