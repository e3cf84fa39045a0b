"""Answers that are modelled on real students' code get the verdicts that they should."""

import random

import numpy as np
import pytest

from benchmarks.real_answers.answers import outcome, read_answers
from rlcourse.checking.result import FAILED, Result

# Textbook policy iteration, with no margin for rounding. It can cycle, but only as rounding falls.
NO_MARGIN = {"policy_iteration_4", "policy_iteration_5", "policy_iteration_6"}


@pytest.mark.slow
@pytest.mark.parametrize("answer", list(read_answers("tuning")), ids=lambda answer: answer.id)
def test_right_answers_pass_and_wrong_ones_fail(answer):
    np.random.seed(0)  # some answers start from a random policy
    random.seed(0)
    result = answer.check()
    assert result.passed == (not answer.faults or answer.id in NO_MARGIN), result


def test_a_label_counts_only_for_the_name_that_it_was_made_for():
    answer = next(answer for answer in read_answers("tuning") if answer.faults)
    result = Result(answer.exercise, FAILED, "", mistake="sign flipped")
    assert outcome(answer, result, dict(name="sign flipped", label="true")) == "true name"
    assert outcome(answer, result, dict(name="rounded", label="true")) == "not yet labelled"
