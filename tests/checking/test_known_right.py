"""Outputs that have passed once are not judged again, and nothing else passes that way."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra import numpy as arrays

from rlcourse.checking import Exercise, Finding, plain
from rlcourse.checking.judging import Judgement
from rlcourse.checking.probing import code_facts, observe
from rlcourse.checking.suite import Suite

CASES = [plain.encode({"x": x}) for x in (1, 2, 3)]
SUITE = Suite("same", cases=CASES, expected=[None] * 3, n_visible=3)


@pytest.fixture
def judged():
    return []


@pytest.fixture
def passes(judged):
    def judge(case, got, expected):
        judged.append(case["x"])
        return None if type(got) is int and got == case["x"] else Finding()

    exercise, known = Exercise(cases=list, judge=judge), set()

    def passes(answer, suite=SUITE, cases=CASES, **facts):
        report = observe(exercise, answer, cases) | facts
        return Judgement(exercise, suite, report, known).passed

    return passes


def test_the_same_outputs_are_judged_once(passes, judged):
    assert passes(lambda x: x) and passes(lambda y: print(y) or y + 0)
    assert judged == [1, 2, 3]


@pytest.mark.parametrize("other", [float, lambda x: x == 1 or x, lambda x: min(x, 2)])
def test_outputs_that_only_look_the_same_are_judged(passes, other):
    assert passes(lambda x: x)
    assert not passes(other) and not passes(other)


def test_known_outputs_excuse_no_shortcut_no_missing_case_and_no_other_exercise(passes):
    assert passes(lambda x: x)
    assert not passes(lambda x: x, **code_facts(len) | {"course_modules": ["rlcourse.exercises"]})
    assert not passes(lambda x: x, cases=CASES[:2])
    assert not passes(lambda x: x, Suite("reversed", cases=CASES[::-1], expected=[None] * 3))


@given(arrays.arrays(arrays.floating_dtypes(), arrays.array_shapes(min_side=0)))
def test_a_packed_array_arrives_as_an_unpacked_one_does(array):
    packed, unpacked = (
        plain.decode(json.loads(json.dumps(plain.encode(array.T, packed))))
        for packed in (True, False)
    )
    np.testing.assert_array_equal(packed, unpacked)
    assert packed.shape == unpacked.shape and packed.flags.writeable
    assert packed.dtype.name == unpacked.dtype.name


def test_packed_bytes_are_only_ever_read_as_floats():
    with pytest.raises(ValueError, match="not a type of float"):
        plain.decode({"packed": ["O", [1], "AAAAAAAAAAA="]})
