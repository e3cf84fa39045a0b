"""What `check` tells a student, for answers that are in no catalogue."""

import cProfile
import json
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from autograder.build import Mistake
from autograder.build.answers import run_source
from rlcourse import Transition, check, ready
from rlcourse.checking import catalogue, chance, formatting, plain
from rlcourse.checking.exercise import Misuse
from rlcourse.checking.judging import judge
from rlcourse.checking.probing import observe
from rlcourse.checking.time_limit import Overrun, run_limited
from tests.support.lessons import LESSONS, solutions

GOOD = "sum(gamma**k * r for k, r in enumerate(rewards))"


def define(source, name, **names):
    namespace = solutions("02_planning") | names
    run_source(source, namespace)
    return namespace[name]


def returning(*lines, **names):
    source = "def discounted_return(rewards, gamma):\n" + "\n".join(f"    {line}" for line in lines)
    return define(source, "discounted_return", **names)


@pytest.mark.parametrize(
    ("lines", "mistake"),
    [
        ([GOOD], "returns nothing"),
        ([f"return [{GOOD}]"], "wrong shape"),
        ([f"return str({GOOD})"], "wrong kind of result"),
        ([f"return {GOOD} * np.nan"], "not a finite number"),
        ([f"return -{GOOD}"], "sign flipped"),
        ([f"return 1 + {GOOD}"], "off by a constant"),
        ([f"return int({GOOD})"], "fractions cut off"),
        ([f"G = {GOOD}", "rewards.reverse()", "return G"], "changes its argument"),
        ([f"return {GOOD} if rewards else totl"], "undefined name"),
        ([f"return {GOOD} + 0 * rewards[0]"], "index out of range"),
        ([f"return {GOOD} + np.zeros(9)[gamma]"], "index is not an integer"),
        ([f"return {GOOD} + np.zeros(9)[0, 0]"], "too many indices"),
        (["import sys; sys.exit()"], "raises SystemExit"),
        (["return len(rewards) ** 2 + gamma"], None),
    ],
)
def test_general_findings(lines, mistake):
    result = check(returning(*lines))
    assert (result.passed, result.mistake) == (False, mistake)


def test_a_global_that_stands_in_for_an_argument():
    answer = define(
        f"def discounted_return(rewards, g): return {GOOD}", "discounted_return", gamma=0.9
    )
    assert check(answer).mistake == "reads a global"


def test_the_message_has_a_case_that_reruns():
    answer = returning("print('saw', rewards)", f"return gamma * {GOOD}")
    result = check(answer)
    assert result.case == {"rewards": [1, 2, 8], "gamma": 0.5}
    assert result.rerun() == answer(**result.case) == 2
    assert str(result).count("saw") == 1
    assert "Expected   4\n  Got        2" in str(result)
    assert "Likely mistake: discounts the first reward." in str(result)


def pasted(result, answer):
    """Run the card's last line, as a student would."""
    line = str(result).rpartition("Rerun it: ")[2]
    return eval(line, {"check": check, result.name: answer})


def failures(entry, answer):
    """What the check saw on each case that an answer gets wrong."""
    for case, expected in zip(entry.suite.cases, entry.suite.expected):
        alone = replace(entry.suite, cases=[case], expected=[expected], mistakes=[])
        report = observe(entry.definition, answer, [case])
        if not judge(entry.definition, alone, report).passed:
            yield report["outcomes"][0]


def test_the_rerun_line_prints_once_and_allows_renamed_parameters(capsys):
    source = "def discounted_return(r, g):\n    print('saw', r)\n    return g"
    answer = define(source, "discounted_return")
    assert pasted(check(answer, show=False), answer) == 0.5
    assert capsys.readouterr().out == "saw [1, 2, 8]\n"


def test_a_pass_has_nothing_to_rerun():
    with pytest.raises(LookupError, match="no failing input"):
        check(returning(f"return {GOOD}")).rerun()


@pytest.mark.parametrize(
    ("lesson", "name"),
    [
        pytest.param(lesson, name, id=name)
        for lesson in LESSONS.values()
        for name in lesson.exercises
        if lesson.mistakes.get(name)
    ],
)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_the_rerun_line_repeats_the_failure_of_any_exercise(lesson, name):
    entry, source = catalogue.find(name), lesson.answers.sources[name]
    mistake = next(edit for edit in lesson.mistakes[name] if "endless" not in edit.name)
    answer = lesson.answers.variant(name, mistake.apply(source))
    result = check(answer, name, show=False)
    try:
        seen = {"value": plain.encode(pasted(result, answer))}
    except Misuse as error:
        assert error.finding.name == result.mistake
        return
    except Exception as error:
        seen = {"error": type(error).__name__}
    ((key, value),) = seen.items()
    assert any(
        json.dumps(outcome.get(key)) == json.dumps(value) for outcome in failures(entry, answer)
    )


@pytest.mark.parametrize(
    ("got", "expected", "shown"),
    [
        (np.array([1.0, 0.0]), np.array([False, True]), "[True, False]"),
        (np.array([1.0, 0.5]), np.array([False, True]), "[1, 0.5]"),
        ((1.0, 1.0), (0.0, False), "(1, True)"),
        ({"done": 0.0}, {"done": True}, "{'done': False}"),
    ],
)
def test_a_result_is_written_as_booleans_where_those_are_expected(got, expected, shown):
    assert formatting.show(formatting.with_booleans(got, expected)) == shown


def test_a_pair_may_come_as_one_array():
    source = "def tail_risk(d, alpha): return np.array(right(d, alpha))"
    assert check(define(source, "tail_risk", right=solutions("11_safety")["tail_risk"])).passed


@pytest.mark.parametrize(
    ("lesson", "name", "old", "new"),
    [
        ("06_dqn", "train_dqn", "step >= settings.warmup", "buffer.n_added >= settings.warmup"),
        ("11_safety", "safe_improvement", "None, bounds[best]", "None, round(bounds[best], 6)"),
        ("12_tree_search", "dyna_q", "model = {}", "model, _ = {}, env.reset()"),
    ],
)
def test_harmless_habits_pass(lesson, name, old, new):
    answers = LESSONS[lesson].answers
    source = Mistake("harmless", old, new).apply(answers.sources[name])
    assert check(answers.variant(name, source)).passed


def test_an_error_shows_only_the_students_lines():
    message = str(check(returning("return np.mean(rewards, axis=3)")))
    assert "line 2, in discounted_return:  return np.mean(rewards, axis=3)" in message
    assert "site-packages" not in message and "probing" not in message


def test_the_card_escapes_what_the_answer_says():
    assert "<script>" not in check(returning("raise ValueError('<script>')")).html()


@pytest.mark.parametrize(
    "loop",
    [
        "while True: pass",
        "while True:\n        try:\n            while 1: pass\n        except: pass",
    ],
)
def test_endless_loops_are_stopped_and_leave_no_trace(loop):
    endless, tracer = returning(loop), sys.gettrace()
    with pytest.raises(Overrun):
        run_limited(lambda: endless([], 1), 0.1)
    assert sys.gettrace() is tracer
    assert cProfile.Profile().runcall(returning(f"return {GOOD}"), [1, 2], 1) == 3


def test_truth_is_withheld_only_during_the_check():
    answer = define(
        "def evaluate_policy(m, p): return truth.policy_values(m, p)", "evaluate_policy"
    )
    result = check(answer)
    assert result.mistake == "borrows the answer"
    assert answer(*result.case.values()).shape == (2,)


def test_listing_every_episode_is_no_way_to_a_distribution():
    source = """def return_distribution(mdp, policy, horizon):
    from rlcourse.data import every_episode
    return every_episode(mdp, policy, horizon)"""
    assert check(define(source, "return_distribution")).mistake == "borrows the answer"


def test_another_source_of_random_numbers_is_never_blamed():
    answers = LESSONS["08_policy_search"].answers
    source = answers.sources["ppo_update"].replace("rng.permutation", "np.random.permutation")
    assert check(answers.variant("ppo_update", source)).passed
    wrong = answers.variant("ppo_update", source.replace("/ len(rows)", "/ len(states)"))
    assert check(wrong).mistake == "divides by the rollout's length"


def test_the_exercise_underneath_is_mended_first():
    source = "def q_values(mdp, V): return mdp.P @ V\n"
    source += "def bellman_backup(m, V): return q_values(m, V).max(1)"
    result = check(define(source, "bellman_backup"))
    assert result.mistake is None and "q_values, which does not pass" in str(result)


LOOPS = """
def value_iteration(mdp, tol=1e-8):
    V = np.zeros(mdp.n_states)
    actions = [0] * mdp.n_states
    while True:
        delta = 0
        for s in range(mdp.n_states):
            best = -np.inf
            for a in range(mdp.n_actions):
                q = 0
                for t in np.flatnonzero(mdp.P[s, a]):
                    q += mdp.P[s, a, t] * (mdp.R[s, a, t] + mdp.gamma * V[t])
                if q > best:
                    best, actions[s] = q, a
            delta = max(delta, abs(best - V[s]))
            V[s] = best
        if delta < tol:
            return V, actions
"""


@pytest.mark.parametrize(
    ("old", "new", "mistake"),
    [
        ("q > best", "q >= best", None),
        ("q +=", "q =", "uses one outcome only"),
        (
            "mdp.P[s, a, t] * (mdp.R[s, a, t] + ",
            "mdp.R[s, a, t] + mdp.P[s, a, t] * (",
            "reward not weighted",
        ),
        ("-np.inf", "0", "values have a floor"),
        ("-np.inf", "-99", "values have a floor"),
        ("-np.inf", "-1e9", None),
        ("-np.inf", "V[s]", "values have a floor"),
        ("mdp.gamma", "0.95", "fixed gamma"),
        ("abs(best - V[s])", "best - V[s]", "stop test has no absolute value"),
        ("delta < tol", "delta < 1e-3", "stopped before converging"),
        ("max(delta, abs(best - V[s]))", "abs(best - V[s])", "stopped before converging"),
        ("* V[t]", "* V[s]", "values the state it leaves"),
        ("range(mdp.n_actions)", "range(1, mdp.n_actions)", "skips an action"),
    ],
)
def test_value_iteration_written_in_place(old, new, mistake):
    result = check(define(LOOPS.replace(old, new), "value_iteration"))
    assert (result.passed, result.mistake) == (mistake is None, mistake)


def test_ready_lists_several_names_as_a_sentence(capsys):
    names = "q_values", "error_bound", "bellman_backup"
    assert not ready(
        *(define(f"def {name}(mdp, V): raise NotImplementedError", name) for name in names)
    )
    assert "waiting for q_values, error_bound and bellman_backup." in capsys.readouterr().out


def test_ready_says_what_it_waits_for(capsys):
    assert not ready(returning("raise NotImplementedError"))
    assert "waiting for discounted_return" in capsys.readouterr().out
    assert ready(returning(f"return {GOOD}"))
    assert capsys.readouterr().out == ""


def test_under_nbgrader_anything_but_a_pass_raises(monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "validate")
    assert check(returning(f"return {GOOD}")).passed
    with pytest.raises(AssertionError, match="not written yet"):
        check(returning("raise NotImplementedError"))


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(LookupError, match="Did you mean 'value_iteration'"):
        check(None, "value_iteraton")


@pytest.mark.parametrize(
    ("name", "answer", "status"),
    [
        ("starting_values", " (B) ", "passed"),
        ("starting_values", "a", "failed"),
        ("starting_values", ..., "not attempted"),
        ("worth_of_a_trickle", "20/2", "passed"),
        ("worth_of_a_trickle", 1 / (1 - 0.9), "passed"),
        ("worth_of_a_trickle", "1/0", "failed"),
        ("sure_to_converge", [True, "Y", "No", "yes"], "passed"),
        ("sure_to_converge", ["yes"] * 4, "failed"),
        ("sure_to_converge", ["yes"], "failed"),
    ],
)
def test_concept_answers_as_people_type_them(name, answer, status):
    assert check(answer, name).status == status


values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**60), 2**60)
    | st.floats(allow_nan=False)
    | st.text(),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.tuples(inner, inner)
        | st.dictionaries(st.integers(0, 9) | st.text(), inner, max_size=3)
        | st.builds(Transition, inner, inner, st.just(1.5), inner, st.booleans())
    ),
)


@given(values, arrays(st.sampled_from([bool, np.int32, np.float32]), (2, 0, 3)) | arrays(float, 3))
def test_plain_data_survives_json(value, array):
    back, back_array = plain.decode(json.loads(json.dumps(plain.encode([value, array]))))
    assert repr(back) == repr(value)
    np.testing.assert_array_equal(back_array, array, strict=True)


def test_what_is_too_large_or_circular_becomes_opaque():
    circle = []
    circle.append(circle)
    for value in (circle, np.zeros(10**6), range(10**12)):
        assert isinstance(plain.decode(plain.encode(value)), plain.Opaque)


def test_the_risk_of_a_chance_test_is_within_its_bound():
    from scipy.stats import binom

    for n, p in ((30, 0.5), (400, 0.1), (400, 0.9)):
        rejected = [k for k in range(n + 1) if chance.too_often(np.arange(n) < k, p)]
        assert binom.pmf(rejected, n, p).sum() <= chance.RISK
    assert chance.implausible(np.arange(400) < 120, 0.1) and chance.too_often([True], 0)
