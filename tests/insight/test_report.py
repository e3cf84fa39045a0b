"""The page, for an invented class whose results can be counted by hand."""

import pytest
from bs4 import BeautifulSoup

from autograder.course.folder import write_whole
from autograder.demo import hand_in
from tests.insight.test_similarity import program
from tests.support import tiny
from tests.support.tiny import NAME, rlgrade

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("report")]
SCRIPT = "<script>alert(1)</script>"


def page_of(course):
    path = rlgrade(course, "report", NAME).removeprefix("Wrote ").strip()
    with open(path, encoding="utf-8") as file:  # noqa: PTH123
        return BeautifulSoup(file, "html.parser")


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    course = tiny.tiny_course(tmp_path_factory.mktemp("report"))
    rlgrade(course, "release", NAME)
    assert "Nothing is graded yet" in page_of(course).text
    helper = f"# answer: q_values\n# {SCRIPT}\n{program('shared')}\ndef q_values(mdp, V):\n"
    shared = f"{helper}    return {tiny.RIGHT_Q}"
    notebooks = {
        "ada": tiny.solved(course, q_values=shared),
        "ben": tiny.solved(course, q_values=shared),
        "cy": tiny.solved(course, q_values=("mdp.gamma * V", "V")),
        "di": tiny.solved(course, q_values=("mdp.gamma * V", "1 * V")),
        "ed": tiny.solved(course, bellman_backup=(".max(axis=1)", ".max(axis=1) ** 3")),
        "flo": tiny.solved(course, bellman_backup=(".max(axis=1)", ".max(1) ** 3.0")),
        "gus": tiny.solved(course, bellman_backup=(".max(axis=1)", ".max(axis=1) ** 5")),
        "hal": tiny.released(course),
    }
    declaration = {"cell_type": "markdown", "source": f"**Collaborators:** Ben, {SCRIPT}"}
    notebooks["ada"]["cells"].insert(0, declaration)
    for student, notebook in notebooks.items():
        hand_in(course, NAME, student, notebook)
    write_whole(course.submitted("ivy", NAME) / f"{NAME}.ipynb", "")
    (course.root / "submitted" / "jo").mkdir()
    rlgrade(course, "grade", NAME, "--jobs", 1)
    tiny.mark(course, "ada", 1, "")
    return page_of(course)


def clusters(page, section):
    return [
        (element.select_one(".label").text, element.code.text, element.select_one(".students").text)
        for element in page.select(f"#{section} .cluster")
    ]


def test_scores_are_shares_of_what_is_marked(page):
    assert "8 graded, 1 not graded, 1 missing" in page.select_one("#totals").text
    # hal has 0; ed, flo and gus 2 of 5; cy and di 3 of 5; ada 6 of 9; ben 5 of 5.
    counts = [int(element.text or 0) for element in page.select(".bins span")]
    assert page.select(".bins [role=img]")[4]["aria-label"] == "From 40%: 3 students"
    assert counts == [1, 0, 0, 0, 3, 0, 3, 0, 0, 1]
    assert [element["aria-label"] for element in page.select(".bar")] == [
        "5 passed, 2 wrong, 1 blank, 0 unmarked",
        "4 passed, 3 wrong, 1 blank, 0 unmarked",
        "0 passed, 1 wrong, 1 blank, 6 unmarked",
    ]


def test_mistakes_are_counted_by_name_and_the_rest_by_behaviour(page):
    assert clusters(page, "mistakes") == [("forgets the discount", "q_values", "cy, di")]
    assert clusters(page, "unnamed") == [
        ("alike", "bellman_backup", "ed, flo"),
        ("alone", "bellman_backup", "gus"),
    ]


def test_who_needs_attention(page):
    listed = [element.text for element in page.select("#attention b")]
    assert listed == ["ivy", "hal", "ed", "flo", "gus", "jo"]


def test_a_similar_group_shows_declared_collaborators_as_text(page):
    (lead,) = page.select(".lead")
    assert [element.text for element in lead.select("td")] == [
        "ada",
        f"Ben, {SCRIPT}",
        "ben",
        "no declaration",
    ]
    assert SCRIPT in lead.pre.text
    assert not page.select("script, link, [src], [href]")
