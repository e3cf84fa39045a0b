"""Lesson 00's example, its advice on what to review, and its claims."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from autograder.build.answers import run_source
from rlcourse import check
from tests.support.lessons import LESSONS, solutions, solved

LESSON = LESSONS["00_background"]
S = solutions("00_background")


def test_the_example_fails_by_name_until_it_is_mended(monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")  # where a graded failure would raise
    (source,) = [c["source"] for c in LESSON.student["cells"] if "def average_score" in c["source"]]
    broken, mended = {}, {}
    run_source(source, broken)
    run_source(source.replace("range(1, ", "range("), mended)
    assert check(broken["average_score"]).mistake == "skips the first score"
    assert check(mended["average_score"]).passed


def test_every_background_question_has_a_row_of_what_to_review():
    text = "\n".join(cell["source"] for cell in LESSON.student["cells"])
    questions, _, review = text.partition("The background check starts")[2].partition("## 0.10")
    names = [name for name in LESSON.definitions if f"# answer: {name}\n" in questions]
    assert len(names) == 11 and all(f"| `{name}`<br>" in review for name in names)


def test_a_fair_die():
    assert_allclose(S["mean_and_variance"](np.arange(1, 7), np.full(6, 1 / 6)), [3.5, 35 / 12])


@pytest.mark.slow
def test_what_the_text_says_of_the_experiments():
    lesson = solved("00_background")
    assert_allclose([lesson["hard_mean"], lesson["hard_variance"] ** 0.5], [2.4, 7.6], atol=0.05)
    assert_allclose(lesson["beliefs"][1], [0.4, 0.4, 0.2])
    assert round(lesson["beliefs"][10][2], 2) == 0.76
    assert lesson["expert_share"] == pytest.approx(0.2, abs=0.01)
    (estimates,) = lesson["estimates"].values()
    assert 0.25 <= (estimates[:, 99] < 2).mean() <= 0.35
    assert_allclose(lesson["weekly"][[0, 2]], [[0.6, 0.4, 0], [1 / 3] * 3])
    X, y = lesson["features"], lesson["marks"]
    best = np.linalg.lstsq(X, y)[0]
    assert_allclose([lesson["intercept"], lesson["slope"]], best, atol=1e-4)
    assert_allclose(best, [2, 2], atol=0.3)
    errors = {
        a: np.std(X @ best - y) ** -1 * np.sqrt(((np.array(w) @ X.T - y) ** 2).mean(axis=1))
        for a, w in lesson["descents"].items()
    }
    assert errors[0.01][-1] > 3 and max(errors[0.1][-1], errors[0.3][-1]) < 1.2
    assert (np.diff(errors[0.55]) > 0).all() and errors[0.55][-1] > 10 * errors[0.55][0]
