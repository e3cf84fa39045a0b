"""What a student is told when cells are run out of order or interrupted, and bare answers."""

import json
import os
import re
import subprocess
import sys

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.build.hint_cells import with_hints_apart
from rlcourse import cells
from rlcourse.checking import Choice, Number, Table
from rlcourse.checking.runner.bare_words import quoted
from tests.support.lessons import LESSONS, ROOT

# Each list of cells is run in a fresh IPython shell that stands in for a kernel.
RUN_CELLS = """
import json, sys, ipykernel
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
shell.enable_gui, shell.kernel = lambda gui=None: None, None
sys.path.insert(0, "")
shell.safe_execfile(sys.argv[1], shell.user_ns)
said = []
for source in json.load(sys.stdin):
    with capture_output() as shown:
        result = shell.run_cell(source)
    error = result.error_before_exec or result.error_in_exec
    cards = [" ".join(output.data["text/plain"].split()) for output in shown.outputs]
    said.append(" ".join([type(error).__name__ if error else "", *cards]).strip())
print(json.dumps(said))
"""
PLANNING = LESSONS["02_planning"]
IMPORTS = "from rlcourse import check, ready"


def said(*sources, opened=ROOT / "notebooks/02_planning.ipynb", folder=ROOT):
    """For each cell, the name of its error and the text of its cards."""
    done = subprocess.run(
        [sys.executable, "-P", "-c", RUN_CELLS, ROOT / "rlcourse/advice/startup.py"],
        input=json.dumps(sources),
        cwd=folder,
        env=os.environ | {"JPY_SESSION_NAME": str(opened)},
        capture_output=True,
        text=True,
        check=True,
    )
    return json.loads(done.stdout.splitlines()[-1])


def cell_with(text):
    code = (cell["source"] for cell in PLANNING.master["cells"] if cell["cell_type"] == "code")
    return next(source for source in code if text in source)


def test_a_cell_that_is_run_too_early_says_which_cells_to_run(tmp_path):
    (tmp_path / "numpy.py").write_text("open('ran', 'w')")
    *messages, typo, slip = said(
        cell_with("def q_values"),
        "check(q_values)",
        "np.zeros(3)",
        "print(sweeps)",
        "print(swepes)",
        "# answer: policy_iteration\npolicy_iteration = sweeps",
        folder=tmp_path,
    )
    for message, name in zip(messages, ["MDP", "check", "np", "sweeps"], strict=True):
        assert message.startswith(f"NameError This cell needs {name}. Run the cells above it first")
    assert "The cell it needs import numpy as np" in messages[0]
    assert "if ready(q_values, bellman_backup):" in messages[3]
    assert typo == slip == "NameError"  # running other cells would not help
    assert not (tmp_path / "ran").exists()


def test_with_no_saved_file_the_advice_is_a_question():
    assert said(IMPORTS, "warehouse", opened="")[1].startswith(
        "NameError Does a cell above make warehouse? If so, run it first."
    )


def test_other_notebooks_are_left_alone(tmp_path):
    other = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("import numpy as np")])
    nbformat.write(other, tmp_path / "other.ipynb")
    untouched = "import sys; assert 'rlcourse' not in sys.modules and 'lesson' not in str(dir())"
    messages = said(untouched, "from rlcourse import MDP", "np", opened=tmp_path / "other.ipynb")
    assert messages == ["", "", "NameError"]


def test_demos_wait_for_an_interrupted_demo_and_a_students_cells_do_not():
    own = (
        "runs = []\nfor seed in range(3):\n    runs.append(seed)\n    if stop:\n        raise stop"
    )
    demo, second, third = (f"ready()\n{code}" for code in (own, "last = runs[2]", "last + 1;"))
    adding = "ready()\nif stop:\n    raise stop\nruns += [3]"
    stop, go_on = "stop = KeyboardInterrupt", "stop = None"
    interrupted = "KeyboardInterrupt This cell was interrupted"
    waiting = "This cell is waiting for one that was interrupted"
    steps = [
        *[(IMPORTS, ""), (stop, ""), (demo, interrupted)],
        *[(second, waiting), (third, waiting)],
        *[("ready()\nunrelated = 1", ""), ("assert runs == [0]", "")],
        *[(go_on, ""), (demo, ""), (second, ""), (third, "")],
        *[(stop, ""), (adding, interrupted), (second, waiting)],
        *[(go_on, ""), (adding, ""), (second, "")],
        *[(stop, ""), (own, "KeyboardInterrupt"), (second, "IndexError")],
    ]
    sources, expected = zip(*steps)
    assert tuple(re.split("[.,]", message)[0] for message in said(*sources)) == expected


def test_two_demos_never_wait_for_each_other():
    above = "ready()\nsize = seed"
    below = "ready()\nseed = size\nif stop:\n    raise stop"
    start = f"{IMPORTS}\nseed, stop = 0, KeyboardInterrupt"
    *_, waiting, _, again, mended = said(start, above, below, above, "stop = None", below, above)
    assert "is waiting" in waiting and again == mended == ""


def test_a_demo_that_needs_no_exercise_waits_too():
    first, second = cell_with("warehouse = grids"), cell_with("robot = stories")
    stop = "class Stop:\n    def __getattr__(self, name): raise KeyboardInterrupt\ngrids = Stop()"
    *_, interrupted, waiting, other = said(IMPORTS, stop, first, "ready(); warehouse", second)
    assert "was interrupted" in interrupted and waiting.startswith("This cell is waiting for")
    assert other.startswith("NameError This cell needs stories")


def test_a_bare_word_answers_a_concept_question():
    check = cell_with("check(starting_values")
    answers = ("b", "a  # a guess", "no idea", "...")
    typed = [f"# answer: starting_values\nstarting_values = {answer}" for answer in answers]
    _, *messages = said(
        f"{cell_with('import numpy')}\na = 3", *(cell for each in typed for cell in (each, check))
    )
    right, wrong, neither, blank = messages[1::2]
    assert not any(messages[::2])
    assert "is right" in right and "not one of the options" in neither and "not answered" in blank
    assert "not right yet" in wrong and "not one of the options" not in wrong


CHOICE, NUMBER, TABLE = Choice("b", "", {}), Number(1, "", ""), Table({}, "")


@pytest.mark.parametrize(
    ("question", "typed", "value"),
    [
        (CHOICE, "(B)", "(B)"),
        (CHOICE, "policy iteration", "policy iteration"),
        (CHOICE, "'b'", "b"),
        (CHOICE, "True", True),
        (CHOICE, "b", "b"),
        (CHOICE, "my_choice", "c"),
        (TABLE, "[y, y]", "[y, y]"),
        (NUMBER, "25%", "25%"),
        (NUMBER, "1 / (1 - gamma)", 2),
        (NUMBER, "max(1, 2)", 2),
        (TABLE, "[\n    yes,  # the first\n    no,\n]", "[ yes, no, ]"),
        (TABLE, "[True, False]", [True, False]),
    ],
)
def test_only_what_python_cannot_work_out_is_read_as_text(question, typed, value):
    variables = {"gamma": 0.5, "b": 1, "y": 2, "my_choice": "c"}
    exec(quoted(f"# answer: x\nx = {typed}", question, variables), variables)
    assert variables["x"] == value


def test_text_that_was_typed_without_quotes_is_judged_as_it_was_meant():
    table = Table({"one": (True, "It is."), "two": (False, "It is not.")}, "")
    assert table.objection("[ yes, no, ]") is None and CHOICE.objection("“b”") is None
    assert table.objection("[yes, yes]") == "two: It is not."


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text("ab1 ,.%/\\#()[]{}\n", max_size=10), st.sampled_from([CHOICE, NUMBER, TABLE]))
def test_an_answer_is_left_alone_or_becomes_one_string(typed, question):
    source = f"# answer: x\nx = {typed}"
    if (changed := quoted(source, question, {})) != source:
        exec(changed, variables := {})
        assert isinstance(variables["x"], str)


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=str)
def test_every_lesson_has_its_reminders_and_each_fold_in_its_own_cell(lesson):
    for cell in lesson.student["cells"]:
        source = cell["source"]
        if cells.is_check(cell):
            assert cells.REMINDER in source and cells.checked_name(source)
        if "<details" in source:
            assert source.startswith("<details") and source.endswith("</details>")
            assert source.count("<details") == 1


@pytest.mark.parametrize(
    "source",
    ["```html\n<details>a</details>\n```", "<details>\n<details>a</details>\n</details>", ""],
)
def test_a_fold_is_not_cut_out_of_code_or_of_another_fold(source):
    cell = {"cell_type": "markdown", "source": source}
    assert list(with_hints_apart([cell])) == [cell]
