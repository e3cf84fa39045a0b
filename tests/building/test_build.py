import json
import shutil

import nbformat
import pytest

from autograder.build import Lesson
from autograder.build.suites import draw_cases
from autograder.checkout import build
from autograder.errors import Problem
from rlcourse import cells
from rlcourse.checking.exercise import Exercise
from tests.support.lessons import ROOT

LESSON = "01_mdps"


@pytest.fixture
def root(tmp_path):
    shutil.copytree(ROOT / "solutions" / LESSON, tmp_path / "solutions" / LESSON)
    return tmp_path


def edit(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("# answer: rollout", "# answer rollout", "answer rollout.*malformed header"),
        (
            "points=3\n# answer: rollout",
            "points=lots\n# answer: rollout",
            "rollout.*malformed header",
        ),
        ("points=3\n# answer: rollout", "ponts=3\n# answer: rollout", "rollout.*malformed header"),
        ("# answer: rollout", "# answer: policy_chain", "policy_chain|rollout"),
        ("check(rollout)", "check(rollout)\n# %%\ncheck(rollout)", "check_rollout.*duplicate id"),
        ("points=3\n# answer: rollout", 'tags=["folded"]\n# answer: rollout', "rollout.*be folded"),
        ('["folded"]\n# ', '["folded"]\n\nx = 1  # ', "first line must be a comment"),
        ("check(rollout)", "pass", "rollout.*no cell that checks it"),
        ("    ### BEGIN SOLUTION\n    total", "    total", "discounted_return.*solution"),
        ("patrol = ", "### BEGIN SOLUTION\n1\n### END SOLUTION\npatrol = ", "solution left"),
        (
            "patrol = ",
            "# return (policy[:, :, None] * mdp.P).sum(axis=1)\npatrol = ",
            "solution to policy_chain",
        ),
        ('meaning_of_q = "b"', 'meaning_of_q = "a"', "meaning_of_q.*not the key's"),
    ],
)
def test_a_fault_names_its_cell(root, old, new, message):
    edit(root / "solutions" / LESSON / "lesson.py", old, new)
    with pytest.raises(Problem, match=message):
        build(root, [LESSON])
    assert not (root / "notebooks").exists()


def test_rounding_is_not_stale_but_a_change_is(root):
    build(root, [LESSON])
    path = root / f"rlcourse/exercises/lesson_{LESSON}/recorded" / "discounted_return.json"
    for factor, stale in ((1 + 1e-9, []), (1.01, [path])):
        suite = json.loads(path.read_text())
        suite["expected"][0] *= factor
        path.write_text(json.dumps(suite))
        assert build(root, [LESSON], write=False) == stale


@pytest.mark.slow
def test_someones_answers_are_never_overwritten(root):
    build(root, [LESSON])
    path = root / "notebooks" / f"{LESSON}.ipynb"
    nbformat.validate(nbformat.read(path, 4))
    edit(root / "solutions" / LESSON / "lesson.py", "tutoring app", "teaching app")
    assert build(root, [LESSON]) == [path]
    edit(path, "raise NotImplementedError", "return 'mine'")
    with pytest.raises(Problem, match="someone's answers"):
        build(root, [LESSON])
    assert "mine" in path.read_text("utf-8")


def test_a_seed_that_repeats_the_visible_cases_is_drawn_from_again():
    coin = Exercise(cases=lambda rng: [dict(side=int(rng.integers(2)))])
    assert {len(draw_cases("coin", coin, [0, seed])[0]) for seed in range(1, 30)} == {2}


def test_a_folded_cell_is_folded_everywhere_and_counts_as_unedited(root):
    lesson = Lesson(root / "solutions" / LESSON)
    folded = [cell for cell in lesson.student.cells if "folded" in cell.metadata.get("tags", ())]
    assert folded
    for cell in folded:
        assert cell.source.startswith("# @title Draw ") and cells.is_unedited(cell)
        assert cell.metadata.jupyter.source_hidden and cell.metadata.cellView == "form"
