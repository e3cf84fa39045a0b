"""An instructor's midterm, from its drawing to its grades."""

import json
import re
import shutil
from dataclasses import replace

import nbformat
import pytest
from click.testing import CliRunner

from autograder import cli
from autograder.demo import hand_in
from autograder.editing import midterms
from autograder.exams import printing
from rlcourse import setup_cell
from rlcourse.exams import bank, layout
from tests.exams.library import LIBRARY, fill_in, right_answers, rlgrade


def asked(forms):
    return [question.asked for form in forms for question in form]


@pytest.mark.slow
def test_forms_match_part_for_part_and_share_no_question_with_each_other_or_the_bank():
    forms = midterms.draw_forms(LIBRARY, "secret", 4, list(LIBRARY.templates))
    assert len(set(asked(forms))) == 4 * len(LIBRARY.templates)
    assert not set(asked(forms)) & set(asked(bank.variants().values()))
    shapes = [
        [(p.kind, p.points, len(p.key)) for question in form for p in question.parts]
        for form in forms
    ]
    assert shapes[1:] == shapes[:-1]
    ideas = [
        {
            part.why
            for question in form
            if question.template.endswith("claims")
            for part in question.parts
        }
        for form in forms
    ]
    assert ideas[1:] == ideas[:-1]


def test_no_practice_question_is_set_even_if_the_bank_has_since_been_reworded(monkeypatch):
    practised = {variant.asked for variant in bank.variants()["step_size_proof"]}
    monkeypatch.setattr(bank, "variants", dict)
    forms = midterms.draw_forms(LIBRARY, "secret", 4, ["step_size_proof"] * 10)
    assert not practised & set(asked(forms))


def test_the_secret_decides_the_exam():
    one, same, other = (asked(midterms.draw_forms(LIBRARY, secret, 2)) for secret in "aab")
    assert one == same and len(one) == 12
    assert not set(one) & set(other)


def test_the_key_has_the_solutions_and_the_paper_has_none():
    questions = [variants[1] for variants in bank.variants().values()]
    pages = printing.pages("R&D", "Midterm", questions)
    assert "R&amp;D" in pages[printing.PAPER]
    for question in questions:
        for letter, part in question.lettered():
            assert layout.prompt(letter, part) in pages[printing.PAPER]
            assert layout.solution(part) in pages[printing.KEY]
    stripped = [
        replace(question, parts=[replace(p, key=[], why="", wrong=[]) for p in question.parts])
        for question in questions
    ]
    assert printing.pages("R&D", "Midterm", stripped)[printing.PAPER] == pages[printing.PAPER]


def test_setting_again_replaces_only_our_own_unreleased_forms(course):
    rlgrade(course, "midterm", "--forms", "4")
    rlgrade(course, "midterm", "--templates", "returns,random_walk")
    assert course.assignments() == ["01_mdps", "midterm_a", "midterm_b"]
    assert "no template 'chess'" in rlgrade(course, "midterm", "--templates=chess", succeeds=False)
    assert "small letters" in rlgrade(course, "midterm", "--name", "Mid Term", succeeds=False)
    shutil.copytree(course.source("01_mdps"), course.source("quiz_a"))
    assert "quiz_a is in use" in rlgrade(course, "midterm", "--name", "quiz", succeeds=False)


def test_releasing_a_form_adds_no_cell_that_could_carry_its_key(course):
    rlgrade(course, "midterm", "--templates", "returns")
    written = nbformat.read(course.source("midterm_a") / "midterm_a.ipynb", 4)
    rlgrade(course, "release", "midterm_a")
    released = nbformat.read(course.release("midterm_a") / "midterm_a.ipynb", 4)
    assert [cell.id for cell in released.cells[1:]] == [cell.id for cell in written.cells]
    assert released.cells[0].source == setup_cell.add(written)["cells"][0]["source"]


@pytest.mark.slow
def test_a_form_is_released_and_graded_like_any_assignment(course):
    names = ["gridworld_sweeps", "random_walk", "contraction_proof", "dqn_claims"]
    rlgrade(course, "midterm", "--templates", ",".join(names))
    forms = midterms.draw_forms(LIBRARY, "1 midterm", 2, names)
    for form in ("midterm_a", "midterm_b"):
        rlgrade(course, "release", form)
    assert "in use" in rlgrade(course, "midterm", succeeds=False)

    def released(form):
        (path,) = course.release(form).iterdir()
        return nbformat.read(path, 4)

    text = "\n".join(cell.source for cell in released("midterm_a").cells)
    assert set(re.findall(r"^midterm_a_\w+ = (.*)", text, re.M)) == {"..."}
    assert "triangle inequality" not in text
    right = right_answers(forms[0], "midterm_a_")
    values = forms[0][1].parts[0]
    mistake, entries = values.wrong[0]
    ada = fill_in(released("midterm_a"), right)
    next(cell for cell in ada.cells if cell.id == "midterm_a_3a").source += "\nMy proof."
    submissions = {
        "ada": ada,
        "bob": fill_in(released("midterm_a"), right | {"midterm_a_2a": values.form.show(entries)}),
        "cy": released("midterm_a"),
        "di": fill_in(released("midterm_b"), right_answers(forms[1], "midterm_b_")),
    }
    careless = {"midterm_a_2a": f"~{right['midterm_a_2a']}", "midterm_a_2b": "8 or 9"}
    submissions["ed"] = fill_in(released("midterm_a"), right | careless)
    typed_over = next(cell for cell in submissions["ed"].cells if cell.id == "midterm_a_1a")
    typed_over.source = right["midterm_a_1a"]
    for student, notebook in submissions.items():
        hand_in(course, "midterm_a", student, notebook)
    CliRunner().invoke(cli.main, ["grade", "midterm_a", "--jobs=1", "--course", str(course.root)])
    rows = json.loads(rlgrade(course, "export", "--format", "json"))
    grades = {row["student"]: row for row in rows if row["assignment"] == "midterm_a"}
    assert {name: grade["score"] for name, grade in grades.items()} == dict(
        ada=32, bob=29, cy=0, di=None, ed=31
    )
    assert (grades["ada"]["pending"], grades["ada"]["max_score"]) == (6, 40)
    assert grades["ed"]["pending"] == 1  # a marker reads what could not be read
    rlgrade(course, "feedback", "midterm_a", "--answers")
    assert mistake in (course.feedback("bob", "midterm_a") / "midterm_a.html").read_text("utf-8")
    rlgrade(course, "report", "midterm_a")
