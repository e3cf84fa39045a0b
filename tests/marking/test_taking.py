"""What `rlgrade marks` does with a page's download, and with a table of marks by question."""

import pytest

from autograder.course.nbgrader_import import api
from autograder.marking.record import load_record
from autograder.term.standings import Standings
from tests.marking.invented import ANSWERS, BOUND, LIMIT, download, hand_in_proof, proof_scores
from tests.support import tiny
from tests.support.tiny import NAME, rlgrade

HEADER = "id,assignment,question,score,comment\n"


def table(course, text, name="marks.csv"):
    (path := course.root.parent / name).write_text(text, "utf-8")
    return path


def row(course, student, score, name="marks.csv"):
    return table(course, f"{HEADER}{student},{NAME},proof,{score},", name)


def comment_on(course, student):
    with api.Gradebook(course.db_url) as gradebook:
        return gradebook.find_comment("proof", NAME, NAME, student).manual_comment


def marked_by(course, marker, ticks, **more):
    """The marker is given every answer that waits, and their download is returned."""
    rlgrade(course, "marking", NAME, "--markers", marker)
    return download(course, marker, ticks, **more)


def test_ticks_become_scores_and_a_comment_and_the_course_knows_who_gave_them(course):
    file = marked_by(
        course, "tia", {"ada": [BOUND, LIMIT], "dee": [LIMIT], "cam": []}, comment="Ok."
    )
    assert "4 marks taken. Answers that still wait: 3." in rlgrade(course, "marks", file)
    expected = dict.fromkeys(ANSWERS) | dict(ada=4, dee=1, eli=1, cam=0, hal=0)
    assert proof_scores(course) == expected
    assert comment_on(course, "eli") == f"- ✗ 0 of 3: {BOUND}\n- ✓ 1 of 1: {LIMIT}\n\nOk."
    (mark,) = load_record(course, NAME).history("eli", "proof").marks
    assert mark.marker == "tia" and mark.time.year >= 2025
    assert "0 marks taken, and 4 had been" in rlgrade(course, "marks", file)


def test_a_markers_later_thought_counts_in_whichever_order_the_files_come(course):
    first = marked_by(course, "tia", {"ada": [LIMIT], "ben": [LIMIT]})
    second, third = (download(course, "tia", {"ada": ticks}) for ticks in ([], [BOUND]))
    rlgrade(course, "marks", first)
    assert "ada, proof: was 1, now 3" in rlgrade(course, "marks", third)
    rlgrade(course, "marks", second, first)
    assert proof_scores(course)["ada"] == 3


@pytest.mark.parametrize("regraded", [True, False])
@pytest.mark.parametrize("kind", ["download", "table"])
def test_a_mark_for_a_changed_answer_is_refused_by_name(course, kind, regraded):
    file = marked_by(course, "tia", {"ben": [LIMIT], "cam": [LIMIT]})
    if kind == "table":
        file = table(course, f"{HEADER}ben,{NAME},proof,1,\ncam,{NAME},proof,1,")
    hand_in_proof(course, "ben", "A better proof.")
    if regraded:
        rlgrade(course, "grade", NAME, "--jobs", 1)
    assert "Refused:\n  ben, proof: " in rlgrade(course, "marks", file)
    rlgrade(course, "grade", NAME, "--jobs", 1)
    assert [proof_scores(course)[student] for student in ("ben", "cam")] == [None, 1]


def test_an_old_table_does_not_mark_a_new_answer(course):
    rlgrade(course, "marks", file := row(course, "ben", 2))
    hand_in_proof(course, "ben", "A better proof.")
    rlgrade(course, "grade", NAME, "--jobs", 1)
    assert "has changed" in rlgrade(course, "marks", file) and proof_scores(course)["ben"] is None
    rlgrade(course, "marks", file, "--override")
    assert proof_scores(course)["ben"] == 2


@pytest.mark.parametrize("settled_by", ["a third marker", "formgrader", "override"])
def test_two_marks_that_differ_wait_until_someone_settles_them(course, settled_by):
    tia = marked_by(course, "tia", {"ada": [BOUND], "ben": [LIMIT]})
    uma = marked_by(course, "uma", {"ada": [LIMIT], "ben": [LIMIT]})
    rlgrade(course, "marks", tia)
    assert "ada, proof: tia gave 3, uma gave 1" in rlgrade(course, "marks", uma)
    rlgrade(course, "grade", NAME, "--again", "--jobs", 1)
    assert [proof_scores(course)[student] for student in ("ada", "ben")] == [None, 1]
    rlgrade(course, "report", NAME)
    report = (course.root / "reports" / f"{NAME}.html").read_text("utf-8")
    assert "2 answers had more than one marker, who disagreed on 1" in report
    assert "tia: 3, uma: 1" in report and "to be settled" in report

    if settled_by == "formgrader":
        tiny.mark(course, "ada", 3, "As tia says.")
    elif settled_by == "override":
        rlgrade(course, "marks", tia, "--override")
    else:
        rlgrade(course, "marking", NAME, "--markers", "tia,uma,val")
        rlgrade(course, "marks", download(course, "val", {"ada": [BOUND]}))
    assert "differ" not in rlgrade(course, "marks", uma, tia)
    assert proof_scores(course)["ada"] == 3


def test_an_override_settles_what_is_open_and_undoes_nothing_else(course):
    tia = marked_by(course, "tia", {"ada": [BOUND], "ben": [LIMIT]})
    later = download(course, "tia", {"ada": [BOUND, LIMIT]})
    rlgrade(course, "marks", tia, marked_by(course, "uma", {"ada": []}))
    tiny.mark(course, "ben", 4, "On appeal.")
    assert "uma gave 0. That of tia counts" in rlgrade(course, "marks", tia, "--override")
    assert [proof_scores(course)[student] for student in ("ada", "ben")] == [3, 4]
    assert "ada, proof: was 3, now 4" in rlgrade(course, "marks", later)


def test_new_releases_in_the_middle_of_marking_lose_no_mark(course):
    first = marked_by(course, "tia", {"ada": [BOUND]}, changes=[(BOUND, 3, 2)])
    second = download(course, "tia", {"ben": [BOUND, LIMIT]})
    rlgrade(course, "marks", first)
    master = course.source(NAME) / f"{NAME}.ipynb"
    tiny.replace_in(master, "for the bound", "for a bound")
    tiny.replace_in(
        master, "Take the best", "Choose the best"
    )  # the old hint now looks like theirs
    rlgrade(course, "points", NAME, "proof", 8)
    assert "Refused" not in rlgrade(course, "marks", second)
    assert [proof_scores(course)[student] for student in ("ada", "ben")] == [4, 6]
    assert "keep that" in rlgrade(course, "marking", NAME, "--markers", "tia")


def test_nothing_from_formgrader_is_overwritten_unseen(course):
    file = marked_by(course, "tia", {"ada": [BOUND], "ben": [BOUND], "cam": [], "fay": []})
    tiny.mark(course, "ada", 2, "Mine.")
    tiny.mark(course, "ben", None, "See me.")
    assert "ada, proof: tia gave 3, formgrader gave 2" in rlgrade(course, "marks", file)
    assert comment_on(course, "ada") == "Mine." and comment_on(course, "ben").endswith("See me.")
    tiny.mark(course, "cam", 2.5, "On appeal.")
    tiny.mark(course, "fay", None, None)
    rlgrade(course, "marks", file)
    assert [proof_scores(course)[who] for who in ("ada", "ben", "cam", "fay")] == [
        None,
        3,
        2.5,
        None,
    ]


def test_changing_an_items_points_rescores_every_markers_answers(course):
    tia = marked_by(course, "tia", {"ada": [BOUND, LIMIT], "ben": [BOUND], "cam": [LIMIT]})
    uma = marked_by(course, "uma", {"fay": [BOUND]}, changes=[(BOUND, 3, 2), (LIMIT, 1, 2)])
    val = marked_by(course, "val", {}, changes=[(BOUND, 3, 2.5)])
    rlgrade(course, "marks", tia)
    assert "ben, proof: was 3, now 2" in rlgrade(course, "marks", uma)
    assert "val made it 2.5, but it has since become 2" in rlgrade(course, "marks", val)
    assert [proof_scores(course)[who] for who in ("ada", "ben", "cam", "fay")] == [4, 2, 2, 2]
    assert comment_on(course, "ben").startswith("- ✓ 2 of 2")


@pytest.mark.parametrize(
    "text",
    [
        f'{HEADER}ada,{NAME},proof,2.5,"Good, but <why>?"\nben,{NAME},proof,,',
        "Marks for week 2\n\nComment;Score;Question;Assignment;ID\n"
        "Good, but <why>?;2,5;Proof;02 Planning;ADA\n;;;;\n",
        "student\tassignment\texercise\tmark\tfeedback\n"
        f"ada\t{NAME}\tproof\t2.5/4\tGood, but <why>?",
    ],
)
def test_a_table_as_people_save_it(course, text):
    rlgrade(course, "marks", table(course, text))
    assert proof_scores(course) == dict.fromkeys(ANSWERS) | dict(ada=2.5, hal=0)
    assert comment_on(course, "ada") == "Good, but <why>?"


def test_a_second_table_of_the_same_name_does_not_win_silently(course):
    rlgrade(course, "marks", row(course, "ada", 2))
    assert "differ" in rlgrade(course, "marks", file := row(course, "ada", 3))
    assert (
        "had been taken" in rlgrade(course, "marks", file) and proof_scores(course)["ada"] is None
    )
    rlgrade(course, "marks", file, "--override")
    assert proof_scores(course)["ada"] == 3


@pytest.mark.parametrize(
    ("bad", "complaint"),
    [
        (f"ben,{NAME},proof,5,", "not a score from 0 to 4"),
        (f"ben,{NAME},proof,2/3,", "not a score from 0 to 4"),
        (f"ben,{NAME},proof,good,", "is not a number"),
        (f"ben,{NAME},q_values,1,", "not a question that is marked by hand"),
        ("ben,hw9,proof,1,", "not a released assignment"),
        (f"zed,{NAME},proof,1,", "not in the class"),
        (f"ada,{NAME},proof,3,", "another mark for proof on line 2"),
    ],
)
def test_one_bad_row_refuses_the_table(course, bad, complaint):
    file = table(course, f"{HEADER}ada,{NAME},proof,2,\n{bad}")
    said = rlgrade(course, "marks", file, fails=True)
    assert "Line 3" in said and complaint in said and proof_scores(course)["ada"] is None


def test_a_wrong_file_is_explained(course):
    text = marked_by(course, "tia", {"ada": []}).read_text()
    for file, complaint in (
        (course.root / "marking" / f"{NAME}-tia.html", "press Download"),
        (table(course, text[:50], "cut.json"), "is damaged"),
        (table(course, text.replace('"course": "', '"course": "x'), "other"), "another course"),
    ):
        assert complaint in rlgrade(course, "marks", file, fails=True)


def test_new_points_rescore_the_ticks_at_once_and_nothing_else(course):
    ticks = {"ada": [BOUND], "ben": [BOUND], "cam": [LIMIT], "fay": [BOUND], "gus": [LIMIT]}
    rlgrade(course, "marks", tia := marked_by(course, "tia", ticks))
    rlgrade(course, "marks", row(course, "dee", 2), row(course, "gus", 1, "other.csv"))
    tiny.mark(course, "ben", 2.5, "On appeal.")
    hand_in_proof(course, "fay", "A better proof.")
    said = rlgrade(course, "points", NAME, "proof", 8)
    assert "(proof 3 -> 6)" in said and "gus: proof has 1" in said  # gus's two marks now differ
    expected = dict.fromkeys(ANSWERS) | dict(ada=6, ben=2.5, cam=2, dee=2, hal=0)
    assert proof_scores(course) == expected
    assert comment_on(course, "ada").startswith("- ✓ 6 of 6")
    rlgrade(course, "marks", tia)
    assert proof_scores(course) == expected

    rlgrade(course, "drop", NAME, "proof")
    rlgrade(course, "add", NAME, "proof", "--points", 2)
    assert [proof_scores(course)[student] for student in ("ada", "cam")] == [1.5, 0.5]


def test_each_command_works_out_the_standings_once(course, monkeypatch):
    made, original = [], Standings.__init__
    monkeypatch.setattr(Standings, "__init__", lambda *given: made.append(original(*given)))
    for command in (["marking", NAME], ["marks", row(course, "ada", 2)], ["report", NAME]):
        made.clear()
        rlgrade(course, *command)
        assert len(made) == 1, command
