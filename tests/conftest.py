import gc
import os
import re
import sys
from types import SimpleNamespace

import pytest
from hypothesis import settings

from rlcourse import extras
from rlcourse.cli import collect_garbage_rarely

os.environ["MPLBACKEND"] = "agg"
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")  # the tests run side by side
os.environ["RLCOURSE_CORES"] = "1"

# Without cached bytecode, each of the many commands and workers would compile the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

collect_garbage_rarely()

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

COURSE_SEED = 271828182845904523536028747135266249775
# The folders with the longest tests start first, then the groups. Short tests fill the end.
LONGEST_FIRST = ("manual", "own_course", "commands", "formgrader", "grading", "stored")


@pytest.fixture(scope="session", autouse=True)
def same_hidden_cases_on_every_run():
    """Courses made in this process share a seed. Those made by a real `rlgrade init` do not."""
    with pytest.MonkeyPatch.context() as patch:
        drawn = SimpleNamespace(randbits=lambda bits: COURSE_SEED)
        patch.setattr("autograder.editing.creating.secrets", drawn)
        yield


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if not item.get_closest_marker("xdist_group") and (group := shared_work(item)):
            item.add_marker(pytest.mark.xdist_group(group))
    items.sort(key=place_in_the_queue)


def place_in_the_queue(item):
    if item.path.parent.name in LONGEST_FIRST:
        return LONGEST_FIRST.index(item.path.parent.name)
    return len(LONGEST_FIRST) + (not item.get_closest_marker("xdist_group"))


def shared_work(item):
    """A test's lesson, or its file if that has a fixture for it. One process takes all of each."""
    if lesson := re.search(r"(?:test_|\[)(\d\d_[a-z_]+)", item.nodeid):
        return lesson[1]
    fixtures = item._fixtureinfo.name2fixturedefs.values()
    if any(fixture.scope == "module" for *_, fixture in fixtures):
        return f"{item.path.parent.name}/{item.path.stem}"
    return None


def pytest_collection_finish():
    """What is loaded by now stays to the end, so the garbage collector need not search it."""
    gc.collect()
    gc.freeze()


def pytest_terminal_summary(terminalreporter):
    skipped = terminalreporter.stats.get("skipped", ())
    if count := sum("needs PyTorch" in str(report.longrepr) for report in skipped):
        terminalreporter.write_line(f"Tests or files skipped for want of PyTorch: {count}.")
        terminalreporter.write_line(extras.how_to_install("Each"))
