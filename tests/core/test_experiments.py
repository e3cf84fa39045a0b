"""Runs over seeds give what one process would, however many share the work."""

import os
import random
import threading
import time
import traceback
import warnings

import numpy as np
import psutil
import pytest

from autograder.build.answers import run_source
from rlcourse.experiments import budget, cores, over_seeds, rounds_in_time, sharing

NOTEBOOK = """
import os, random, warnings
import numpy as np
from rlcourse.experiments import over_seeds
"""


@pytest.fixture
def notebook(monkeypatch):
    """Run a cell with one helper, which is given time to take every job but the first."""
    monkeypatch.setattr(sharing, "usable_cores", lambda: 2)
    monkeypatch.setattr(sharing, "HEAD_START", 0)
    has_taken = sharing.Helpers.has_taken

    def once_the_helper_is_done(helpers, index):
        for thread in threading.enumerate() if index == 1 else ():
            if "_keep_one_busy" in thread.name:
                thread.join()
        return has_taken(helpers, index)

    monkeypatch.setattr(sharing.Helpers, "has_taken", once_the_helper_is_done)
    variables = {"__name__": "__main__"}

    def run(source):
        run_source(NOTEBOOK + source, variables)
        return variables

    yield run
    assert not helpers_alive()


def helpers_alive():
    children = psutil.Process().children()
    alive = (child for child in children if child.status() != psutil.STATUS_ZOMBIE)
    return [child for child in alive if "--process-name" in child.cmdline()]


def test_a_helper_gives_the_same_numbers_prints_and_warnings(notebook, capsys):
    with pytest.warns(UserWarning, match="careful") as warned:
        found = notebook("""
def scaled(factor):
    def run(rng):
        print("factor", factor)
        warnings.warn("careful")
        numbers = [factor * rng.random(), random.random(), np.random.rand()]
        return {"numbers": numbers, "process": os.getpid()}
    return run
runs = {"a": scaled(1), "b": scaled(2)}
shared = over_seeds(runs, 3)
""")
    assert capsys.readouterr().out == "factor 1\nfactor 2\n" * 3 and len(warned) == 6
    assert os.getpid() not in found["shared"]["b"]["process"]
    with pytest.MonkeyPatch.context() as patch, warnings.catch_warnings(action="ignore"):
        patch.setattr(sharing, "usable_cores", lambda: 1)
        alone = over_seeds(found["runs"], 3)
    for label, factor in (("a", 1), ("b", 2)):
        numbers = found["shared"][label]["numbers"]
        assert numbers.tolist() == alone[label]["numbers"].tolist()
        assert numbers[2, 0] == factor * np.random.default_rng(2).random()
        assert len(set(numbers[:, 1])) == 3


@pytest.mark.slow
@pytest.mark.parametrize("counting_on", [(0, 1, 2, 3), (0,), (2,)])
def test_a_run_that_counts_in_a_global_sees_the_earlier_runs(notebook, counting_on):
    found = notebook(f"""
from rlcourse.experiments import run_seeds
calls = 0
def run(seed):
    global calls
    calls += seed in {counting_on}
    return calls
counts = run_seeds({{"a": run}}, range(4), float)["a"]
""")
    expected = np.cumsum([seed in counting_on for seed in range(4)]).tolist()
    assert list(found["counts"].values()) == expected and found["calls"] == expected[-1]


@pytest.mark.slow
def test_a_file_is_written_once_a_run_and_in_order(notebook, tmp_path):
    notebook(f"""
from rlcourse.experiments import run_seeds
def run(seed):
    with open({str(tmp_path / "log")!r}, "a") as log:
        log.write(str(seed))
run_seeds({{"a": run}}, range(4), float)
""")
    assert (tmp_path / "log").read_text() == "0123"


@pytest.mark.slow
def test_an_error_in_a_helper_shows_the_students_line(notebook):
    with pytest.raises(ZeroDivisionError) as caught:
        notebook("""
from rlcourse.experiments import run_seeds
def run(seed):
    return 1 / (seed - 3)
run_seeds({"a": run}, range(4), float)
""")
    assert traceback.extract_tb(caught.value.__traceback__)[-1].line == "return 1 / (seed - 3)"


@pytest.mark.slow
def test_pytorch_gives_the_same_numbers_in_a_helper(notebook):
    pytest.importorskip("torch", reason="this needs PyTorch")
    found = notebook("""
import torch
layer = torch.nn.Linear(3, 1)
def run(rng):
    return [layer(torch.randn(3)).item(), os.getpid()]
shared = over_seeds({"a": run}, 3)["a"]
""")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sharing, "usable_cores", lambda: 1)
        alone = over_seeds({"a": found["run"]}, 3)["a"]
    assert found["shared"][:, 0].tolist() == alone[:, 0].tolist()
    assert found["shared"][2, 1] != os.getpid()


@pytest.mark.slow
def test_a_helper_may_copy_objects_of_the_notebooks_classes_but_sends_none_back(notebook):
    found = notebook("""
import copy
class Agent:
    def __init__(self):
        self.process = os.getpid()
method = Agent.__init__
places = over_seeds({"a": lambda rng: copy.deepcopy(Agent()).process}, 3)["a"]
agents = over_seeds({"a": lambda rng: Agent()}, 3)["a"]
""")
    assert found["places"][2] != os.getpid() == found["agents"][2].process
    assert found["Agent"].__init__ is found["method"]


@pytest.mark.slow
def test_runs_that_share_a_board_game_get_a_helper(notebook):
    found = notebook("""
from rlcourse.envs.games import InARow
game = InARow(5, 4)
def run(rng):
    return len(game.moves(game.play(game.start, int(rng.integers(25))))), os.getpid()
n_moves, process = over_seeds({"a": run}, 3)["a"][2]
""")
    assert found["n_moves"] == 24 and found["process"] != os.getpid()


def test_what_cannot_be_copied_runs_here(notebook):
    found = notebook("""
import threading
lock = threading.Lock()
places = over_seeds({"a": lambda rng: lock and os.getpid()}, 3)["a"]
""")
    assert found["places"].tolist() == [os.getpid()] * 3


@pytest.mark.slow
def test_an_interrupt_ends_a_helper_that_would_never_finish(monkeypatch):
    monkeypatch.setattr(sharing, "usable_cores", lambda: 2)
    monkeypatch.setattr(sharing, "HEAD_START", 0)

    def interrupt_once_taken(helpers, index):
        while not helpers._taken:
            time.sleep(0.05)
        assert helpers_alive()
        raise KeyboardInterrupt

    monkeypatch.setattr(sharing.Helpers, "has_taken", interrupt_once_taken)
    source = "import time\nrun = lambda rng: time.sleep(10**6)"
    run_source(source, variables := {"__name__": "__main__"})
    with pytest.raises(KeyboardInterrupt):
        over_seeds({"a": variables["run"]}, 3)
    assert not helpers_alive()


def test_a_short_experiment_starts_no_process(monkeypatch):
    monkeypatch.setattr(sharing, "usable_cores", lambda: 4)
    monkeypatch.setattr(sharing, "HEAD_START", 10**6)
    assert over_seeds({"a": lambda rng: os.getpid()}, 5)["a"].tolist() == [os.getpid()] * 5
    assert not helpers_alive()


def test_the_global_generators_are_left_as_they_were():
    random.seed(1), np.random.seed(1)
    over_seeds({"a": lambda rng: random.random() + np.random.rand()}, 2)
    assert random.random() == random.Random(1).random()
    assert np.random.rand() == np.random.RandomState(1).rand()


@pytest.mark.parametrize(
    ("seconds_a_run", "n_expected"), [(0, 10), (1, 10), (1.5, 6), (2.5, 4), (4, 3), (100, 3)]
)
def test_slow_code_gets_the_first_seeds_that_fit_and_is_told(
    monkeypatch, capsys, seconds_a_run, n_expected
):
    started = []
    monkeypatch.setattr(budget, "perf_counter", lambda: seconds_a_run * len(started))

    def run(rng):
        started.append(None)
        return rng.random()

    results = over_seeds({"a": run, "b": run}, 10, seconds=20, at_least=3)
    expected = [np.random.default_rng(seed).random() for seed in range(n_expected)]
    assert results["a"].tolist() == results["b"].tolist() == expected
    assert len(started) == 2 * n_expected
    said = capsys.readouterr().out
    assert f"ran {n_expected} of the 10 seeds" in said if n_expected < 10 else said == ""


@pytest.mark.parametrize("limits", [{"seconds": -1}, {"seconds": np.nan}, {"at_least": 0}])
def test_a_budget_that_allows_nothing_is_refused(limits):
    with pytest.raises(ValueError, match="seconds must be 0 or more and at_least 1 or more"):
        over_seeds({"a": lambda rng: 0}, 2, **limits)


@pytest.mark.parametrize(("seconds_a_round", "n_expected"), [(0, 10), (2, 10), (3, 7), (100, 4)])
def test_a_slow_run_ends_after_a_whole_round_and_is_told(
    monkeypatch, capsys, seconds_a_round, n_expected
):
    done = []
    monkeypatch.setattr(budget, "perf_counter", lambda: seconds_a_round * len(done))
    with rounds_in_time(10, seconds=20, at_least=4) as count_round:
        for number in range(10):
            done.append(number)
            count_round()
    said = capsys.readouterr().out
    assert len(done) == n_expected
    assert f"ran {n_expected} of the 10 rounds" in said if n_expected < 10 else said == ""


def test_results_of_unequal_shapes_are_refused():
    with pytest.raises(ValueError, match="'a' must give one shape on every seed"):
        over_seeds({"a": lambda rng: np.zeros(rng.integers(100))}, 3)


@pytest.mark.parametrize(
    ("setting", "memory_limit", "expected"), [("", "", 8), ("3", "", 3), ("", "1000", 1)]
)
def test_cores_are_limited_by_the_setting_and_by_memory(
    monkeypatch, setting, memory_limit, expected
):
    monkeypatch.setenv("RLCOURSE_CORES", setting)
    monkeypatch.setenv("MEM_LIMIT", memory_limit)
    monkeypatch.setattr("loky.cpu_count", lambda: 64)
    roomy = psutil.virtual_memory()._replace(available=10**11)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: roomy)
    assert cores.usable_cores() == expected


def test_a_setting_that_is_no_number_is_named(monkeypatch):
    monkeypatch.setenv("RLCOURSE_CORES", "all")
    with pytest.raises(ValueError, match="RLCOURSE_CORES must be a whole number"):
        over_seeds({"a": lambda rng: 0}, 2)
