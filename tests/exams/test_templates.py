"""Every template's answers are right, readable and unambiguous, on many seeds."""

import re
from xml.etree import ElementTree

import nbformat
import pytest

from autograder import checkout
from rlcourse.exams import bank, expressions, layout, markup, spelling, syllabus
from rlcourse.exams.forms import CHOICE, EXPRESSION, WRITTEN
from rlcourse.exams.questions import RIGHT, WRONG
from tests.exams import second_way
from tests.exams.library import LIBRARY, questions_of, solution_lines_in
from tests.support.lessons import ROOT

NAMES = list(LIBRARY.templates)
SEEDS = pytest.mark.parametrize(
    "seeds", [range(8), pytest.param(range(8, 308), marks=pytest.mark.slow)], ids=["few", "many"]
)


def assert_worked_out_again(name, body):
    computed = [part for part in body.parts if part.kind != WRITTEN and "A" not in part.options]
    answers = getattr(second_way, name)(**body.facts)
    for part, answer in zip(computed, answers, strict=True):
        entries = answer if isinstance(answer, list) else [answer]
        for key, entry in zip(part.key, entries, strict=True):
            if part.kind == CHOICE:
                assert set(key) == entry
            elif part.kind == EXPRESSION:
                assert expressions.values(spelling.plain(key)) == pytest.approx(
                    [*map(entry, expressions.POINTS)]
                )
            else:
                assert float(key) == pytest.approx(float(entry), abs=1e-6), part.prompt


def assert_unambiguous(part):
    assert part.verdict(part.shown_key()).status == RIGHT
    for name, entries in part.wrong:
        status, _, mistake = part.verdict(part.form.show(entries))
        assert (status, mistake) == (WRONG, name)


@SEEDS
@pytest.mark.parametrize("name", NAMES)
def test_answers_agree_with_a_second_way_and_mistakes_get_their_own_names(name, seeds):
    for seed in seeds:
        body = LIBRARY.body(name, f"test {seed}")
        if body.facts:
            assert_worked_out_again(name, body)
        else:
            assert LIBRARY.templates[name].style == syllabus.CONCEPTS
        for part in body.parts:
            if part.kind != WRITTEN:
                assert_unambiguous(part)


@pytest.mark.parametrize("name", NAMES)
def test_pointers_name_sections_that_exist(name):
    variants = bank.variants()[name]
    assert all(part.reread or LIBRARY.templates[name].reread for part in variants[0].parts)
    for heading in {heading for question in variants for heading in question.reread}:
        lesson = ROOT / "solutions" / syllabus.lesson_of(heading) / "lesson.py"
        assert f"# ## {heading}" in lesson.read_text("utf-8").splitlines()


@pytest.mark.parametrize("name", NAMES)
def test_text_is_well_formed_and_shows_no_raw_numbers_or_markup(name):
    for question in bank.variants()[name][:10]:
        page = markup.html(question.text) + "".join(
            layout.prompt(letter, part) + layout.solution(part)
            for letter, part in question.lettered()
        )
        closed = re.sub(r"<(br|img[^>]*)>", r"<\1/>", page)
        text = " ".join(ElementTree.fromstring(f"<page>{closed}</page>").itertext())
        assert not re.search(r"np\.|\d\.\d{5}|\d\.0\b|[_^{}$]|\*\*|(?<!\w)-\d", text), text


def test_the_first_midterm_has_the_gridworld_and_the_random_walk_as_given():
    first = nbformat.read(ROOT / "notebooks" / "practice_midterm_1.ipynb", 4)
    grid, _, walk, *_ = questions_of(first)
    assert "green state 5 " in grid.text and "red state 11 " in grid.text
    facts = LIBRARY.body("gridworld_sweeps", "bank 0", original=True).facts
    assert (facts["width"], facts["exits"]) == (5, {5: 5, 11: -5})
    assert grid.parts[-1].key == [8]
    known = [["1/4", "1/2", "3/4"], 1, "α^2", "α - α^2 + α^3", [0, "α"]]
    assert [part.verdict(answer).status for part, answer in zip(walk.parts, known)] == [RIGHT] * 5


def test_no_line_of_an_exercises_solution_is_in_a_question_or_the_notes():
    pages = [(ROOT / "notebooks" / "notes_sheet.html").read_text("utf-8")]
    pages += [repr(variants[0]) for variants in bank.variants().values()]
    assert solution_lines_in(pages) == []


def test_the_method_table_is_the_one_taught():
    taught = {
        "without a model": {"MC", "TD"},
        "never ends": {"DP", "TD"},
        "not Markov": {"MC"},
        "Converges": {"DP", "MC", "TD"},
        "current estimate": {"DP", "TD"},
        "sampled": {"MC", "TD"},
        "Unbiased": {"first-visit MC"},
    }
    for question in bank.variants()["method_table"]:
        for part in question.parts:
            columns = part.prompt.rpartition(" (")[2].removesuffix(")").split(", ")
            (expected,) = [methods for words, methods in taught.items() if words in part.prompt]
            assert {name for name, yes in zip(columns, part.key) if yes} == expected


def test_there_is_plenty_of_every_topic():
    assert len(NAMES) >= 30
    assert {template.topic for template in LIBRARY.templates.values()} == set(syllabus.LESSONS)
    assert min(map(len, bank.variants().values())) >= 30
    assert bank.PATH.stat().st_size < 2_000_000


@pytest.mark.parametrize("topic", list(syllabus.LESSONS)[9:])
def test_a_later_lesson_has_calculations_statements_and_writing(topic):
    firsts = [first for first, *_ in bank.variants().values() if first.topic == topic]
    styles = [question.style for question in firsts]
    assert styles.count(syllabus.CALCULATION) >= 2 and syllabus.CONCEPTS in styles
    assert any(part.rubric for question in firsts for part in question.parts)


def test_the_bank_and_the_ready_made_notebooks_are_up_to_date():
    assert checkout.build(ROOT, ["exams"], write=False) == []
