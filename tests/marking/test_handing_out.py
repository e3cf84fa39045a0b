"""What `rlgrade marking` puts on whose page."""

from collections import Counter

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from autograder.course.folder import write_whole
from autograder.demo import hand_in
from autograder.demo_habits import insert
from autograder.editing.creating import create_course
from autograder.marking import page
from autograder.releasing.release import release
from tests.marking.invented import (
    ANSWERS,
    BOUND,
    LIMIT,
    download,
    hand_in_proof,
    page_path,
    pieces,
    students_of,
)
from tests.support import tiny
from tests.support.courses import KERNEL, add_ordinary_assignment, answer, marked
from tests.support.lessons import LESSONS
from tests.support.tiny import NAME, rlgrade


def test_like_answers_are_neighbours_identical_ones_are_one_and_a_blank_is_left_out(course):
    assert "marked with it: 1 answer" in rlgrade(course, "marking", NAME, "--markers", "tia")
    order = students_of(course, "tia")
    assert sorted(order) == [["ada"], ["ben"], ["cam"], ["dee", "eli"], ["fay"], ["gus"]]
    for one, other in ((["ben"], ["fay"]), (["cam"], ["gus"])):
        assert abs(order.index(one) - order.index(other)) == 1


def test_an_answer_is_there_whole_with_its_question_model_and_rubric(course):
    rlgrade(course, "marking", NAME, "--markers", "tia")
    found = pieces(page_path(course, "tia"))
    question = found["page"]["questions"]["proof"]
    assert "Why does it converge?" in question["prompt"] and "largest error" in question["model"]
    assert [(item["points"], item["text"]) for item in question["rubric"]] == [
        (3, BOUND),
        (1, LIMIT),
    ]
    (job,) = [job for job in found["page"]["jobs"] if job["students"] == ["ada"]]
    text, pdf = (found[key] for key in job["pieces"])
    for part in ("<strong>Note", "<math", "<td>0.81", "f[i](x)", 'alt="my working"', "And so it"):
        assert part in text["html"]
    assert "<script" not in text["html"] and pdf["data"].startswith("JVBER")


@pytest.mark.parametrize("markers", ["tia,uma", "Tia; uma , val,tia,", "a,b,c,d,e"])
def test_shares_are_even_a_few_go_to_two_and_a_second_run_moves_nothing(course, markers):
    def shares():
        rlgrade(course, "marking", NAME, "--markers", markers)
        paths = sorted((course.root / "marking").iterdir())
        return [students_of(course, path.stem.rpartition("-")[2]) for path in paths]

    first = shares()
    assert max(map(len, first)) - min(map(len, first)) <= 1
    assert all(len(set(map(tuple, share))) == len(share) for share in first)
    times = Counter(students[0] for share in first for students in share)
    assert sorted(times.values()) == [1, 1, 1, 1, 2, 2]
    assert shares() == first


def test_a_second_run_has_only_what_waits_or_one_students_work(course):
    rlgrade(course, "marking", NAME, "--markers", "tia")
    rlgrade(course, "marks", download(course, "tia", {s: [BOUND] for s in ANSWERS if s != "cam"}))
    hand_in_proof(course, "ben", "A better proof.")
    assert "has graded them: ben" in rlgrade(course, "marking", NAME, "--markers", "tia")
    rlgrade(course, "grade", NAME, "--jobs", 1)
    rlgrade(course, "marking", NAME, "--markers", "tia")
    assert sorted(students_of(course, "tia")) == [["ben"], ["cam"]]

    rlgrade(course, "marking", NAME, "--markers", "uma", "--student", "ELI")
    assert students_of(course, "regrade-eli-uma") == [["eli"]]
    rlgrade(course, "marks", download(course, "regrade-eli-uma", {"eli": [BOUND, LIMIT]}))
    assert [tiny.scores(course)[student]["proof"] for student in ("dee", "eli")] == [3, 4]


def test_a_marker_who_is_added_too_late_is_told_of(course):
    rlgrade(course, "marking", NAME, "--markers", "tia")
    assert "val: no answers" in rlgrade(course, "marking", NAME, "--markers", "tia,val")


def shown_for(course, assignment, question):
    """All the HTML of each answer on tia's page, by its students."""
    found = pieces(page_path(course, "tia", assignment))
    return {
        ",".join(job["students"]): "".join(found[key].get("html", "") for key in job["pieces"])
        for job in found["page"]["jobs"]
        if job["question"] == question
    }


def test_work_outside_the_answers_cell_is_shown_and_tells_answers_apart(course):
    task = new_markdown_cell("Is the code tidy?")
    task.metadata.nbgrader = dict(
        grade=False, solution=False, task=True, locked=True, points=2, grade_id="tidy"
    ) | {"schema_version": 3}
    stub = "### BEGIN SOLUTION\nx = 1\n### END SOLUTION"
    cells = [
        marked(new_code_cell(stub), "x", solution=True),
        marked(new_code_cell("assert x"), "test_x", 1),
        marked(new_code_cell(stub), "show", 1, solution=True),
        marked(new_code_cell("y = 1"), "y", solution=True),
        new_markdown_cell("Why?"),
        marked(new_markdown_cell("Because."), "why", 1, solution=True),
        task,
    ]
    master = new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    write_whole(course.source("hw") / "hw.ipynb", nbformat.writes(master))
    blank = release(course, "hw").notebooks["hw"]
    for student, x in (("ada", 11), ("ben", 22)):
        notebook = answer(blank, x=f"x = {x}", show="print(x + 1)", why="See above.")
        insert(notebook, 4, f"Proof {x}", cell_type="markdown")
        hand_in(course, "hw", student, notebook)
    rlgrade(course, "grade", "hw", "--jobs", 1)
    rlgrade(course, "marking", "hw", "--markers", "tia")
    for question, of_ada, of_ben in (
        ("why", "Proof 11", "Proof 22"),
        ("show", "<pre>12", "<pre>23"),
        ("tidy", "x = 11", "x = 22"),
    ):
        shown = shown_for(course, "hw", question)
        assert of_ada in shown["ada"] and of_ben in shown["ben"]


def test_bulky_answers_go_on_further_pages(course, monkeypatch):
    monkeypatch.setattr(page, "MAX_BYTES", 300)
    rlgrade(course, "marking", NAME, "--markers", "tia")
    paths = list((course.root / "marking").iterdir())
    assert len(paths) > 1 and sum(len(pieces(path)["page"]["jobs"]) for path in paths) == 6
    monkeypatch.undo()
    rlgrade(course, "marking", NAME, "--markers", "tia")
    assert list((course.root / "marking").iterdir()) == [page_path(course, "tia")]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--markers", "../tia"], "cannot be a marker's name"),
        (["--markers", ","], "from 1 to 100 markers"),
        (["--student", "zed"], "not in the class"),
    ],
)
def test_bad_options_are_explained(course, options, complaint):
    assert complaint in rlgrade(course, "marking", NAME, *options, fails=True)
    assert not (course.root / "marking").exists()


def test_an_ordinary_assignment_has_one_item_for_all_the_points(course):
    hand_in(course, "hw", "ada", answer(add_ordinary_assignment(course, "hw"), why="It doubles."))
    rlgrade(course, "grade", "hw", "--jobs", 1)
    rlgrade(course, "marking", "hw", "--markers", "tia")
    question = pieces(page_path(course, "tia", "hw"))["page"]["questions"]["why"]
    assert "Why does it work?" in question["prompt"] and "Because." in question["model"]
    assert [item["points"] for item in question["rubric"]] == [1]


@pytest.mark.slow
def test_the_project_comes_with_its_code_and_figures_and_an_exam_with_its_setting(tmp_path):
    course = create_course(tmp_path / "course", LESSONS["project"].folder.parent)
    notebook = answer(release(course, "project").notebooks["project"], project_results="It lost.")
    cell = next(cell for cell in notebook["cells"] if "second experiment goes" in cell["source"])
    cell["source"] = "my_slow_experiment()"
    cell["outputs"] = [new_output("display_data", {"image/png": "AAAA", "text/plain": 'A "dip"'})]
    hand_in(course, "project", "ada", notebook)
    rlgrade(course, "grade", "project")
    rlgrade(course, "marking", "project", "--markers", "tia")
    found = pieces(page_path(course, "tia", "project"))
    (work,) = [piece["html"] for key, piece in found.items() if key.startswith("work")]
    assert "my_slow_experiment()" in work and "base64,AAAA" in work and "class MilkShop" not in work
    assert 'alt="A &quot;dip&quot;"' in work
    rubric = found["page"]["questions"]["project_results"]["rubric"]
    assert [item["points"] for item in rubric] == [5, 5, 4, 6]

    rlgrade(course, "midterm")
    blank = release(course, "midterm_a").notebooks["midterm_a"]
    assert "Rubric" not in str(blank)
    name = next(c["id"] for c in blank["cells"] if c["source"].startswith("<!-- answer"))
    hand_in(course, "midterm_a", "ada", answer(blank, **{name: "By induction."}))
    rlgrade(course, "grade", "midterm_a")
    rlgrade(course, "marking", "midterm", "--markers", "tia")
    question = pieces(page_path(course, "tia", "midterm_a"))["page"]["questions"][name]
    assert "Question" in question["prompt"] and len(question["rubric"]) > 1
    assert sum(item["points"] for item in question["rubric"]) == question["points"]
    table = tmp_path / "paper.csv"
    table.write_text(f"id,assignment,question,score\nada,midterm_a,Q{name[-2]}({name[-1]}),1")
    assert "1 marks taken" in rlgrade(course, "marks", table)
