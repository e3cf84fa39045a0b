"""The cell that installs rlcourse changes nothing where rlcourse is installed."""

import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from packaging.requirements import Requirement

from autograder.build.setting_up import with_setup_cell
from autograder.packaging.archives import requirements
from autograder.releasing.release import current_spec
from rlcourse import cells, setup_cell
from tests.support import colab, tiny
from tests.support.courses import ROOT
from tests.support.tiny import NAME, rlgrade


def first_cell(data):
    return cells.text(json.loads(data)["cells"][0]["source"])


def test_no_floor_is_above_what_colab_has():
    for needed in map(Requirement, requirements()):
        if needed.name not in ("jupyterlab", "loky"):  # which Colab lacks
            assert colab.VERSIONS[needed.name] in needed.specifier


def test_every_notebook_begins_with_it_and_it_does_nothing_here(capsys):
    (source,) = {first_cell(path.read_bytes()) for path in ROOT.glob("notebooks/*.ipynb")}
    variables = {}
    exec(source, variables)
    assert variables.keys() == {"__builtins__", "install_rlcourse"}
    assert capsys.readouterr() == ("", "")


@given(st.text(st.characters(min_codepoint=33, max_codepoint=126, exclude_characters='"\\')))
def test_it_is_left_out_on_reading_unless_the_student_has_added_to_it(address):
    notebook = setup_cell.add({"cells": []}, address)
    assert setup_cell.address_in(notebook["cells"][0]["source"]) == address
    assert cells.read_notebook(json.dumps(notebook).encode())["cells"] == []
    notebook["cells"][0]["source"] += "\nimport math"
    assert len(cells.read_notebook(json.dumps(notebook).encode())["cells"]) == 1


def test_an_assignment_that_does_not_use_rlcourse_gets_none():
    data = json.dumps({"cells": [{"cell_type": "code", "source": "import math"}]}).encode()
    assert with_setup_cell(data, "https://example.edu/bundle.zip") == data


@pytest.mark.slow
def test_a_new_address_reaches_students_and_makes_no_grade_stale(tmp_path):
    course = tiny.graded_course(tmp_path)
    settings, before = course.root / "course.toml", current_spec(course, NAME)
    assert "install_rlcourse" not in before.to_json()
    tiny.replace_in(settings, '# install_from = "https://', 'install_from = "')
    assert "write a whole address" in rlgrade(course, "bundle", fails=True)

    tiny.replace_in(settings, '"example.edu/rl/', '"https://example.edu/my \\"rl\\"/')
    wanted = "https://example.edu/my%20%22rl%22/bundle.zip"
    rlgrade(course, "bundle")
    with zipfile.ZipFile(course.root / "bundle.zip") as bundle:
        bundled = bundle.read(f"rlcourse-bundle/notebooks/{NAME}.ipynb")
    rlgrade(course, "release", NAME)
    for data in (bundled, (course.release(NAME) / f"{NAME}.ipynb").read_bytes()):
        assert setup_cell.address_in(first_cell(data)) == wanted
    assert "0 graded, 2 unchanged" in rlgrade(course, "grade", NAME, "--jobs", 1)
