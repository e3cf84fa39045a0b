"""`rlcourse exam`, the ready-made notebooks, and marking."""

import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import nbformat
import pytest
from click.testing import CliRunner

from autograder import checkout
from autograder.errors import Problem
from rlcourse import cli
from rlcourse.commands.practising import write_exam
from rlcourse.commands.workspace import copy_missing
from rlcourse.exams import PracticeExam, bank, sealing, syllabus
from rlcourse.exams.marking import mark_parts
from rlcourse.exams.topics import topics_named
from tests.exams.library import code_of, fill_in, questions_of, right_answers, run_cells
from tests.support.lessons import ROOT


@pytest.fixture
def exam_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(cli.main, ["exam", *arguments])


def answered_exam(*names):
    questions = [bank.variants()[name][0] for name in names]
    return PracticeExam(sealing.seal(questions)), right_answers(questions), questions


def test_exams_are_balanced_and_between_them_use_every_template_on_lessons_0_to_8():
    used = set()
    for seed in range(300):
        exam = bank.draw(seed)
        assert all(
            question.topic in slot for question, slot in zip(exam, syllabus.SLOTS, strict=True)
        )
        assert sum(question.points for question in exam) == 60
        styles = Counter(question.style for question in exam)
        assert styles["proof"] == 1 and styles["calculation"] >= 3
        used |= {question.template for question in exam}
    early = list(syllabus.LESSONS)[:9]
    assert used == {name for name, (first, *_) in bank.variants().items() if first.topic in early}


@pytest.mark.parametrize("topic", syllabus.LESSONS)
def test_a_drill_has_six_different_questions_on_its_topic(topic):
    drill = bank.draw(1, [topic])
    assert {question.topic for question in drill} == {topic}
    assert len({question.asked for question in drill}) == 6


def test_a_seed_repeats_an_exam_but_no_file_is_overwritten(exam_command):
    first, again, other = (Path(exam_command("--seed", seed).output.strip()) for seed in "778")
    assert first != again
    assert first.read_text() == again.read_text() != other.read_text()
    nbformat.validate(nbformat.read(first, 4))


@pytest.mark.parametrize(
    "topics", [["Planning,dqn"], ["2", "06"], ["02_planning", "--topics", "6"]]
)
def test_topics_go_by_name_or_lesson(exam_command, topics):
    notebook = nbformat.read(exam_command("--topics", *topics).output.strip(), 4)
    assert {question.topic for question in questions_of(notebook)} == {"planning", "dqn"}


@pytest.mark.parametrize(("number", "topic"), list(enumerate(syllabus.LESSONS)))
def test_a_topic_goes_by_every_name_that_a_student_has_seen(number, topic):
    lesson = syllabus.LESSONS[topic]
    text = (ROOT / "solutions" / lesson / "lesson.py").read_text("utf-8")
    title = re.search(r"^# # (.*)", text, re.M)[1]
    names = [topic.replace("_", " ").title(), topic.replace("_", "-").upper(), f"Lesson {number}"]
    names += [lesson, f"notebooks/{lesson}.ipynb", title, title.partition(":")[0].partition(" ")[2]]
    start_page = (ROOT / "solutions" / "START_HERE" / "lesson.py").read_text("utf-8")
    names += re.findall(rf"\| \[(.*?)\]\({lesson}", start_page)
    names += re.findall(rf"[|·] {number:02} (.*?) [|·]", (ROOT / "README.md").read_text("utf-8"))
    names += [f"{lesson} ({topic})"]  # as `rlgrade templates` prints it
    for name in names:
        assert topics_named([name]) == topics_named(name.split()) == [topic], name


@pytest.mark.parametrize(
    ("text", "topics"),
    [
        ("policy search, old data", ["policy_search", "old_data"]),
        ("tree search and Q learning", ["tree_search", "control"]),
        ("deep q-learning; MDP", ["dqn", "mdps"]),
        ("2-4", ["planning", "prediction", "control"]),
        ("1 2", ["mdps", "planning"]),
    ],
)
def test_several_topics(exam_command, text, topics):
    assert (
        exam_command("--seed", "1", "--topics", text)
        .output.strip()
        .endswith(f"_1_{'_'.join(topics)}.ipynb")
    )


@pytest.mark.parametrize(
    ("text", "guess"), [("polcy serch", "policy search"), ("approx", "approximation")]
)
def test_a_near_miss_gets_a_suggestion(exam_command, text, guess):
    assert f"Did you mean {guess}?" in exam_command("--topics", text).output


def test_the_later_lessons_are_topics_too(exam_command):
    path = exam_command("--topics", "9,exploration,11_safety,tree-search,13").output.strip()
    topics = {question.topic for question in questions_of(nbformat.read(path, 4))}
    assert topics == {"old_data", "exploration", "safety", "tree_search", "preferences"}


def test_the_command_writes_a_drill_on_the_topics(exam_command):
    path = CliRunner().invoke(cli.main, ["drill", "--topics", "Policy search, 9"]).output.strip()
    assert code_of(nbformat.read(path, 4))[-1].endswith('drill("policy_search, old_data")')


def test_the_help_names_every_topic(exam_command):
    assert [topic for topic in syllabus.LESSONS if topic not in exam_command("--help").output] == []


def test_an_unknown_topic_lists_the_known_ones(exam_command, tmp_path):
    result = exam_command("--topics", "chess")
    assert result.exit_code == 2 and "policy_search" in result.output
    assert not list(tmp_path.iterdir())


def test_the_command_loads_nothing_heavy(tmp_path):
    script = "import sys, rlcourse.cli as it; it.main(['exam'], standalone_mode=False)"
    script += "; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert not {"nbformat", "scipy", "matplotlib", "IPython", "autograder"} & set(loaded.split())
    assert len(list(tmp_path.glob("*.ipynb"))) == 1


@pytest.mark.parametrize("number", [1, 2, 3])
def test_run_all_reveals_nothing_and_right_answers_earn_full_marks(number, tmp_path):
    notebook = nbformat.read(ROOT / "notebooks" / f"practice_midterm_{number}.ipynb", 4)
    questions, blank = questions_of(notebook), code_of(notebook)
    sources = "".join(cell.source for cell in notebook.cells)
    assert not [
        part for question in questions for part in question.parts if part.why[:60] in sources
    ]

    own = {
        mark.name: mark.part.points for mark in mark_parts(questions, {}, {}) if mark.earned is None
    }
    filled = code_of(fill_in(notebook, right_answers(questions)))
    shown = run_cells([*blank, *filled, f"mark_exam(True, **{own})"], tmp_path)
    assert "Blank   q1" in shown[len(blank) - 1]
    assert "Every short answer can be read" in shown[-2]
    assert shown[-1] == "You scored 60 of 60."


def test_until_it_is_finished_a_wrong_answer_looks_like_a_right_one():
    exam, answers, _ = answered_exam("random_walk")
    right, wrong = (str(exam.mark(answers | {"q1b": guess})) for guess in (1, 7))
    assert right.replace("q1b   is read as 1", "q1b   is read as 7") == wrong != right
    assert "q1b   cannot be read" in str(exam.mark(answers | {"q1b": "a few"}))


def test_marking_gives_topics_mistakes_solutions_and_what_to_reread():
    exam, answers, (walk, _) = answered_exam("random_walk", "returns")
    marked = exam.mark(answers | {"q1a": "3/4 1/2 1/4", "q1b": "7", "q1c": ...}, finished=True)
    assert marked.by_topic() == {"prediction": (4, 10), "mdps": (10, 10)}
    summary, _, solutions = marked._repr_html_().partition("<h3>")
    assert walk.reread[0] in summary and "01_mdps.ipynb" not in summary
    assert 'drill("prediction")<' in summary
    for words in (
        "swapped left and right",
        "You gave 7.",
        "blank",
        "equal steps",
    ):
        assert words in solutions


def test_the_key_stays_hidden_while_an_answer_cannot_be_read():
    exam, answers, _ = answered_exam("random_walk")
    held = exam.mark(answers | {"q1b": "<b>"}, finished=True)
    assert str(held).startswith("Nothing is marked yet.") and "&lt;b&gt;" in held.html()
    assert repr(exam.mark(answers | {"q1b": "skip"}, finished=True)) == "You scored 9 of 10."


@pytest.mark.parametrize(
    "own",
    [{"q1a": given} for given in (7, "all", 5 / 6, 3 / 6, 6 / 6, "1/2", "50%", True, "5/8")]
    + [{"q1c": 1}, {"q9z": 1}],
)
def test_own_marks_must_fit_a_written_part(own):
    said = str(answered_exam("contraction_proof")[0].mark({}, finished=True, **own))
    assert said.startswith("Nothing is marked yet.") and next(iter(own)) in said


@pytest.mark.parametrize(("given", "points"), [(1, 1), (4.5, 4.5), ("5/6", 5), ("0.5", 0.5)])
def test_own_marks_are_points(given, points):
    marked = answered_exam("contraction_proof")[0].mark({}, finished=True, q1a=given)
    assert marked.marks[0].earned == points


@pytest.mark.parametrize(
    ("exams", "lessons", "way"),
    [(".", ".", ""), ("exams", ".", "../"), (".", "my work", "my%20work/"), ("a", "b", None)],
)
def test_links_lead_to_the_lessons_or_give_way_to_their_names(
    tmp_path, monkeypatch, exams, lessons, way
):
    exams, lessons = (tmp_path / "home" / "ada" / folder for folder in (exams, lessons))
    exams.mkdir(parents=True)
    copy_missing(lessons)
    monkeypatch.chdir(exams)
    opening = nbformat.read(write_exam(exams, 1, ()), 4).cells[1].source
    page = answered_exam("deadline_plan")[0].mark({}, finished=True)._repr_html_()
    if way is None:
        assert "](" not in opening and "href" not in page and "(in 02_planning.ipynb)" in page
    else:
        assert f"]({way}notes_sheet.ipynb)" in opening
        assert f'href="{way}02_planning.ipynb#2.4-Planning-with-a-deadline"' in page


def test_a_missed_statement_points_to_its_own_section():
    exam, answers, (question,) = answered_exam("control_claims")
    summary = exam.mark(answers | {"q1a": ...}, finished=True)._repr_html_().partition("<h3>")[0]
    assert [heading for heading in question.reread if heading in summary] == question.parts[
        0
    ].reread


def test_a_seal_that_is_damaged_or_from_the_future_says_so(monkeypatch):
    questions = bank.draw(1)
    with pytest.raises(ValueError, match="has been changed"):
        PracticeExam(sealing.seal(questions)[:-40])
    with monkeypatch.context() as future:
        future.setattr(sealing, "FORMAT", sealing.FORMAT + 1)
        sealed = sealing.seal(questions)
    with pytest.raises(ValueError, match="newer rlcourse"):
        PracticeExam(sealed)


@pytest.mark.slow
@pytest.mark.parametrize("edit", [("q1a = ...", "q1a = 5"), ("YOUR ANSWER HERE", "By induction")])
def test_a_build_never_overwrites_answers(tmp_path, edit):
    shutil.copytree(ROOT / "solutions", tmp_path / "solutions")
    assert len(checkout.build(tmp_path, ["exams"])) == 5
    path = tmp_path / "notebooks" / "practice_midterm_1.ipynb"
    path.write_text(path.read_text("utf-8").replace(*edit), "utf-8")
    with pytest.raises(Problem, match="someone's answers"):
        checkout.build(tmp_path, ["exams"])
    assert edit[1] in path.read_text("utf-8")
