"""The drill's choice of questions, its marking and its memory."""

import random

import pytest

from rlcourse.exams import bank, history, schedule, syllabus
from rlcourse.exams.drilling import Drill
from rlcourse.exams.forms import WRITTEN
from rlcourse.exams.schedule import Attempt


def sit(turns, share):
    past, rng = [], random.Random(0)
    for turn in range(turns):
        question = schedule.next_question(syllabus.MIDTERM_TOPICS, past, turn, rng)
        past.append(Attempt.at(question, share(question)))
    return past


def test_a_strong_student_meets_every_topic_in_turn():
    assert {one.topic for one in sit(9, lambda question: 1)} == set(syllabus.MIDTERM_TOPICS)


def test_a_weak_topic_comes_back_with_new_numbers_and_crowds_out_no_other():
    past = sit(30, lambda question: question.topic != "planning")
    assert sum(one.topic == "planning" for one in past) >= 10
    assert {one.topic for one in past} == set(syllabus.MIDTERM_TOPICS)
    assert len({one.variant for one in past}) == 30


def test_a_topic_stops_being_weak_after_two_good_answers():
    past = [Attempt("dqn", "", "", share) for share in (0, 1, None, 1)]
    assert [schedule.weak_topics(["dqn"], past[:n]) for n in range(5)] == [[], *[["dqn"]] * 3, []]


@pytest.mark.parametrize("topic", syllabus.LESSONS)
def test_right_answers_earn_full_marks(topic):
    drill = Drill([topic], random.Random(0))
    for box in drill.boxes.values():
        box.input.value = "By induction." if box.part.kind == WRITTEN else box.part.shown_key()
    assert "Answer:" not in drill.still["text/html"]
    drill.mark_button.click()
    for box in drill.boxes.values():
        if box.part.kind == WRITTEN:
            box.children[1].ticks = [True] * len(box.part.rubric)
    assert "You scored 10 of 10." in drill.status.value


def test_it_asks_before_marking_and_remembers_a_miss_past_a_damaged_line(monkeypatch):
    walk = bank.variants()["random_walk"][0]
    with monkeypatch.context() as patch:
        patch.setattr(schedule, "next_question", lambda *_: walk)
        drill = Drill()
    drill.boxes["q1b"].input.value = "1·5"
    drill.mark_button.click()
    assert "cannot be read: (b)" in drill.status.value
    drill.boxes["q1b"].input.value = ""
    drill.boxes["q1a"].input.value = "3/4 1/2 1/4"
    drill.mark_button.click()
    assert "Still blank: (b)" in drill.status.value and not history.read("drill")
    drill.mark_button.click()
    assert "swapped left and right" in drill.boxes["q1a"].note.value
    with history.path().open("ab") as file:
        file.write(b'\n{"kind": "dri\xff')
    again = Drill().question
    assert again.template == "random_walk" and again != walk


def test_it_says_so_if_it_cannot_remember():
    history.path().mkdir()
    drill = Drill(["planning"], random.Random(0))
    drill.mark_button.click()
    drill.mark_button.click()
    assert "is not remembered" in drill.status.value
