"""Answers are read as a person would type them."""

import ast
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.exams import parts
from autograder.exams.templates import Redraw
from rlcourse.exams import own_python, readable
from rlcourse.exams.answer_cells import pieces
from rlcourse.exams.questions import BLANK, RIGHT, UNREADABLE, WRONG
from tests.exams.library import run_cells, typed_in

QUARTER = parts.number("", 1, 0.25, "", {"halved": 0.125})
MIXED = parts.number("", 1, -7.75, "")
PAIR = parts.number("", 1, [1 / 3, -2], "")
TRUE = parts.yes_no("", 1, True, "")
ROW = parts.yes_no("", 1, [False, True, True], "")
MOVES = ("up", "down", "left", "right")
TIE = parts.best("", 1, MOVES, [1, 0, 1, 0], "")
POLICY = parts.best("", 1, MOVES, [[1, 0, 1, 0], [0, 1, 0, 0]], "")
CUBIC = parts.expression("", 1, "α − α² + α³", "", {})
POWER = parts.number("", 1, 64, "")
HALVES = parts.number("", 1, [0.5, 1.5], "")
FORMULAS = parts.expression("", 1, ["0", "2α"], "", {})
LETTER = parts.best("", 1, "ABCD", [0, 1, 0, 0], "")
EVERY = [QUARTER, PAIR, TRUE, ROW, TIE, POLICY, CUBIC, FORMULAS]

CASES = [
    (QUARTER, RIGHT, [0.25, "1/4", " 1 / 4 ", ".25", "25%"]),
    (QUARTER, RIGHT, [Fraction(1, 4), np.float32(0.25), [0.25]]),
    (QUARTER, RIGHT, ["0.5^2", "0.5²", "1 − 3/4", "1/(2 × 2)"]),
    (QUARTER, WRONG, [0.26, 0, "-1/4", "1 1/4"]),
    (QUARTER, UNREADABLE, ["1/2 (2)", "α/4", "0.25 + 0a", "9^9^9^9", "0 25"]),
    (MIXED, RIGHT, ["-7 3/4", " −7 3/4 "]),
    (MIXED, WRONG, ["7 3/4", "-7 + 3/4"]),
    (QUARTER, UNREADABLE, ["a lot", "1/0", True, (0, 25), float("nan"), 10**400, print]),
    (PAIR, RIGHT, [[0.33, -2], ("1/3", "−2"), "1 / 3, -2", "(0.333 -2)"]),
    (PAIR, RIGHT, [np.array([[1 / 3], [-2]])]),
    (PAIR, WRONG, [[-2, 1 / 3], [0.3, -2]]),
    (PAIR, UNREADABLE, [1 / 3, [1 / 3], [1 / 3, ...], [1 / 3, -2, 0], {1 / 3, -2}]),
    (TRUE, RIGHT, [True, "yes", "TRUE", "Y", "True."]),
    (TRUE, WRONG, [False, "No"]),
    (TRUE, UNREADABLE, ["maybe", 2]),
    (ROW, RIGHT, [["no", "Yes", True], "no, yes, yes", "N Y Y", [0, 1, 1]]),
    (ROW, WRONG, ["yes yes yes"]),
    (TIE, RIGHT, ["up", "LEFT", "u", "UL", "up or left", {"up", "left"}, ["left"]]),
    (TIE, WRONG, ["down", "up, down", "UDLR"]),
    (TIE, UNREADABLE, ["north", 0]),
    (POLICY, RIGHT, [["up", "down"], "L D", [{"up", "left"}, "down"], [["up", "left"], ["down"]]]),
    (POLICY, WRONG, [["down", "up"]]),
    (CUBIC, RIGHT, ["a-a^2+a^3", "Alpha(1 - alpha) + alpha**3", "α(1−α+α²)", "α²(α - 1) + α"]),
    (CUBIC, WRONG, ["a - a^2", "2a", 0, "a - a^2 + a^4"]),
    (CUBIC, UNREADABLE, ["a +", "x", "9^9^9^9", "(-a)^0.5", "1/(a-a)", "len('a')", "a.a"]),
    (CUBIC, UNREADABLE, ["(" * 250 + "a", "a" * 1000]),
]  # fmt: skip
# What follows the equals sign in a cell, key for key.
TYPED = [
    (POWER, RIGHT, ["4^3", "4**3", "4³", "4 x 16", "2(30 + 2)", "4^3 = 64", "4^3  # policies"]),
    (POWER, RIGHT, ["064", "64;", "64.", "64; q1b = 3", "64 policies", "...64", "...\n64"]),
    (POWER, WRONG, ["3^4", "7"]),
    (POWER, UNREADABLE, ["64,000", "scratch^2", "max(1, 64)"]),
    (QUARTER, RIGHT, ["0,25", "25%", "“1/4”", "V(A) = 1/4", "1 − 0.75", "2.5e-1"]),
    (QUARTER, BLANK, ["", "...", "  # later", "None", "skip", "?"]),
    (MIXED, RIGHT, ["-7 3/4", "−7,75"]),
    (PAIR, RIGHT, ["1/3, -2", "[1/3 -2]", "1/3 and -2", "[3^-1, -2]", "[1/3,  # A\n -2]"]),
    (PAIR, RIGHT, ["(1 + 1)/6, (0 - 2)^1", "1/3; -2"]),
    (PAIR, UNREADABLE, ["B = -2, A = 1/3"]),
    (HALVES, RIGHT, ["0,5; 1,5", "[0,5, 1,5]", "0,5 1,5", "1/2, 1 1/2", "0.5,1.5"]),
    (HALVES, UNREADABLE, ["0,5,1,5"]),
    (TRUE, RIGHT, ["true", "TRUE", "yes", "T", "True"]),
    (ROW, RIGHT, ["no, yes, yes", "[no, yes, True]", "NYY", "F T T", "0,1,1", "'no', yes, yes"]),
    (LETTER, RIGHT, ["B", "b", "(b)", "B.", "‘B’"]),
    (LETTER, WRONG, ["a", "B or C", '"B" or "C"']),
    (TIE, RIGHT, ["up", "up or left", "↑←"]),
    (POLICY, RIGHT, ["up, down", "up or left, down", "up/left, down", "up, left; down"]),
    (POLICY, RIGHT, ["[[up, left], down]"]),
    (POLICY, WRONG, ['"up" or "right", "down"']),
    (CUBIC, RIGHT, ["alpha - alpha^2 + alpha^3", "a - a**2 + a**3", "α(1 - α + α²)"]),
    (CUBIC, RIGHT, [r"\alpha - \alpha^{2} + \alpha^3", r'"\alpha(1 - a + a^2)"']),
    (FORMULAS, RIGHT, ["0, 2alpha", "[0, 2*alpha]", '"[0, 2α]"', '[0, "2a"]', "(0, a + a)"]),
]  # fmt: skip

ASKS = "asks"
STATES = parts.number("Go from B to A. What are V(A) and V(B)?", 1, [0.25, 0.5], "")
BACKWARDS = parts.number("What are V(B) and V(A)?", 1, [0.5, 0.25], "")
CELLS = parts.number("What are the values of states 2, 6 and 13 after sweep 2?", 1, [1, 2, 3], "")
ERRORS = parts.number("If w = (2, 1), what are the two errors?", 1, [1, 2], "")
BOTH = parts.yes_no("Does it converge? (TD, MC)", 1, [True, True], "")
SPEEDS = parts.best("What is best in A, and in B?", 1, ["slow", "fast"], [[1, 0], [0, 1]], "")
READINGS = [
    (POWER, {
        "8": ["8 sweeps", "~8", "≈ 8", "about 8", "eight", "Eight sweeps.", "after 8 sweeps",
              "sweep 8", "the 8th sweep", "8 (sweeps)", "k = 8", "k ≈ 8", "８", "8?", "8 lunches",
              "The answer is 8", "2³", "2^3 = 8 deterministic policies", "√64"],
        "1": ["one", "1.0", "+1"],
        "1.5": ["1½", "1 ½", "1 1/2", "1,5", "3⁄2", "one and a half", r"\frac{3}{2}",
                "150 percent"],
        "−1.5": ["−1½", "–1.5", "minus 1.5", "-1 1/2", "- 3/2", "‑1,5"],
        "9": ["0.9*10 = 9", "0.9 × 10 = 9", "0.9·10", "G = r + γV = 0 + 0.9*10 = 9", "9 = 0.9*10",
              "0.9*10\n= 9", "3 · 3"],
        "0.5": ["1/2 (0.5)", "half", "a half", "½", "2⁻¹", "1 out of 2"],
        "0.33": ["1/3 ≈ 0.33"],
        "21": ["twenty-one"],
        "2/3": ["two thirds", "⅔"],
        ASKS: ["1·5", "1⋅5", "1,024", "5 -2", "8 or 9", "8-9", "8–9 sweeps", "not 8", "8 thousand",
               "8 hundreds", "2 squared", "5k", "less than 8", "<8", "x <= 8", "8 ± 1", "1 in 4",
               "1:4", "0.9*10 = 8", "0.(3)", "0.3...", "(1,5)", "1, 5", "1/2(3)", "2 (3)", "1 000",
               "5!", "1-1/2", "1¹⁄₂", "twenty third", "8 =", "1\n2", "3 gammas",
               "reward - 1", "none", "1/2 1/4"],
    }),
    (HALVES, {
        "1.5, −2": ["1,5; -2", "1.5 -2", "1,5, -2", "1½, −2", "w = (1.5, -2)", "w = 1.5, -2",
                    "1.5\n-2", "1.5,\n-2", "~1.5, ~-2", "3*0.5 = 1.5, -2", "(1.5, -2)."],
        ASKS: ["1,5 -2", "1,2 1/2", "0,05", "1,000, 2", "1/2", "1.5, -2, 3", "1·5, 2", "A = 1, 2"],
    }),
    (STATES, {
        "V(A) = 0.25, V(B) = 0.5": ["V(A)=1/4, V(B)=1/2", "V(B)=1/2, V(A)=1/4",
                                    "V(A) = 1/4 and V(B) = 2 × 1/4 = 0.5", "V(B), V(A) = 0.5, 0.25",
                                    "V(A)=1/4 V(B)=1/2", "V(B) = 0,5; V(A) = 0,25"],
        "A = 0.25, B = 0.5": ["B: .5, A: .25", "{'B': 0.5, 'A': 0.25}", "1/2 for B, 1/4 for A"],
        ASKS: ["V(A)=1/4, V(A)=1/2", "V(A)=1/4, V(C)=1/2", "V(B)=1/2, 1/4", "V(A)=V(B)=1"],
    }),
    (BACKWARDS, {"V(B) = 0.5, V(A) = 0.25": ["V(A)=1/4, V(B)=1/2"]}),
    (CELLS, {"2 = 1, 6 = 2, 13 = 3": ["6: 2, 13: 3, 2: 1"], ASKS: ["6 = 2, 13 = 3, 2 = 1"]}),
    (ERRORS, {"d0 = 1, d1 = 2": ["d0 = 1, d1 = 2"], ASKS: ["d1 = 2, d0 = 1", "e1 = 1, e2 = 2"]}),
    (BOTH, {
        "yes, no": ["yes/no", "Y / N", "true and false", "✓ ✗", "yes, no because of bias"],
        "yes, yes": ["yes/yes"],
        "TD = no, MC = yes": ["MC: yes, TD: no"],
        ASKS: ["yes", "yes or no", "yes/no/yes"],
    }),
    (TRUE, {"false": ["False, because it is biased", "not true"],
            ASKS: ["yes/no", "true or false"]}),
    (POLICY, {"up; up or left": ["up, up/left", "U, UL"], ASKS: ["up/left", "up, not left"]}),
    (SPEEDS, {"slow; fast": ["slow/fast"], "A = slow; B = fast": ["fast in B, slow in A"]}),
    (POWER, {
        "0.5": [r"$\frac12$", r"\(0{,}5\)", r"50\,\%", r"\frac{\frac{3}{2}}{3}", r"\boxed{2^{-1}}",
                "point five", "50 per cent", "0.5 (2 d.p.)", "0.5(2)-0.5(1)", "1.5-1"],
        "1.5": [r"1\frac{1}{2}", "three halves", "3 divided by 2", "one point five"],
        "8": [r"8\text{ sweeps}", "**8**", "I think 8", "8, because k = 3", "8 sweeps are needed",
              "8sweeps", "8ish", "€8", "10-2"],
        "250": ["two hundred and fifty"],
        ASKS: ["8 if gamma = 0.9", "after 8 sweeps it is 0", "8,k=3", "+-1", "50/50", "0.5-0.7",
               "12dp", "8 more", "at most 8", r"2\frac{3}{2}", r"\log 2"],
    }),
    (STATES, {
        "0.25, 0.5": [r"\left(\frac14,\ \frac12\right)", r"\begin{pmatrix}.25\\.5\end{pmatrix}",
                      "⟨¼, ½⟩", "(.25, .5)^T", "array([.25, .5])", ".25, and .5 respectively"],
        "A = 0.25, B = 0.5": ["B .5, A .25", ".5 (B), .25 (A)", "B → .5, A → .25",
                              "B is 1/2 and A is 1/4"],
        "0.5, 0.5": ["both 0.5", "1/2 each"],
        ASKS: ["B - 0.5, A - 0.25", "under 1, over 2", "both"],
    }),
    (ROW, {"yes, yes, yes": ["yes to all"], ASKS: ["both yes", "all yes but one"]}),
    (TRUE, {"false": ["False - it is biased", "It's false", "no, it doesn't"],
            ASKS: ["true, no wait false", "yes, but only at first", "False: it is true"]}),
    (TIE, {"up or left": ["tie between up and left", r"\uparrow \leftarrow"], ASKS: ["up = left"]}),
    (LETTER, {"B": ["B. The target moves", "I think B"],
              ASKS: ["A bigger buffer", "B, or else C"]}),
    (CUBIC, {
        "α − α²": ["V(A) = a - a^2", "α(1 − α) = α − α²", "A = alpha - alpha**2"],
        ASKS: ["1/2a", "a2", "a(1 - a) = a + a^2"],
    }),
]  # fmt: skip


@pytest.mark.parametrize(("part", "status", "answers"), CASES)
def test_reading(part, status, answers):
    assert [part.verdict(answer).status for answer in answers] == [status] * len(answers)


@pytest.mark.parametrize(("part", "status", "texts"), TYPED)
def test_an_answer_needs_no_quotation_marks(part, status, texts):
    assert {text: part.verdict(typed_in(text)).status for text in texts} == dict.fromkeys(
        texts, status
    )


@pytest.mark.parametrize(("part", "readings"), READINGS)
def test_an_answer_is_read_as_it_was_meant_or_asked_about(part, readings):
    def reading(text):
        status, said, _ = part.verdict(typed_in(text))
        return ASKS if status == UNREADABLE else said

    wanted = {text: shown for shown, texts in readings.items() for text in texts}
    assert {text: reading(text) for text in wanted} == wanted


def test_other_code_is_left_to_python():
    source = "mask = 4^3\nq1a == 5\n# q1a = 4^3; q1b = up\nq1x = 2"
    assert pieces(source, ["q1a", "q1b"]) == [("", line) for line in source.split("\n")]
    source = "# answer: q1a\nx = 2\nq1a = 5\nprint(x)"
    assert [name for name, _ in pieces(source)] == ["", "", "q1a", ""]


def test_an_older_notebook_may_use_its_own_variables_and_run_its_cells_in_any_order(tmp_path):
    first = "from rlcourse.exams import read_as_typed; read_as_typed()"
    cells = ["q1a = 4^3", "q1b = 2^3", "q1b = 5", first, first, "x, a, n, alpha = 32, 1, 1, 1"]
    cells += ["q1c = up", "q1d = x * 2", "q1e = max(q1b * 2, 1)", "q1f = ~8", "q1g = 1,5 -2"]
    cells += ["q1h = a + 2", "q1i = 2*alpha", "q1j = n", "q1k = yes/yes"]
    cells += ["q1l = [3-5, 1]", "q1m = 2 * [0]"]
    *_, found = run_cells([*cells, "[globals()['q1' + one] for one in 'abcdefghijklm']"], tmp_path)
    wanted = [64, 5, "up", 64, 10, 8, "1,5 -2", 3, "2*alpha", "n", "yes/yes", [-2, 1], [0, 0]]
    assert ast.literal_eval(found) == wanted


@pytest.mark.parametrize(
    ("part", "text", "reading"),
    [
        (POWER, "2 + a * (4 - 2)", "3"),
        (POWER, "alpha * n", "0.5"),
        (POWER, "reward - 1", "9"),
        (POWER, "max(n, 7 // 2)", "3"),
        (POWER, "4^3", "64"),
        (HALVES, "[0.5] * 2", "0.5, 0.5"),
        (HALVES, "[n / k for k in (2, 4)]", "0.5, 0.25"),
        (TRUE, "n", "false"),
        (TRUE, "t", "false"),
        (TRUE, "reward > 3", "true"),
        (LETTER, "a", "A"),
        (TIE, "best", "left"),
        (CUBIC, "a - alpha**2", "α − α²"),
    ],
)
def test_a_students_variables_are_used_unless_the_question_asks_for_such_a_word(
    part, text, reading
):
    variables = dict(a=0.5, alpha=0.5, n=1, t=False, reward=10, best="left")
    assert part.form.reading(own_python.value(text, variables, part.form)) == reading


@pytest.mark.parametrize(
    ("part", "answer", "cause"),
    [
        (POWER, "1,024", "thousands with no comma"),
        (HALVES, [0, 5, 1, 5], "4 entries. Write decimals with a point"),
        (POLICY, "up, north", "'north' is not understood"),
        (POWER, "1" * 5000, "more than 1000 characters"),
    ],
)
def test_an_unreadable_answer_is_told_why(part, answer, cause):
    assert cause in part.verdict(answer).reading


@pytest.mark.parametrize("part", EVERY)
def test_blanks_say_so(part):
    assert {part.verdict(answer).status for answer in (..., None, "", " ", [..., ...])} == {BLANK}


@given(
    st.recursive(
        st.one_of(st.text("aα12.^*/()-+ ,ul"), st.floats(), st.integers(), st.none(), st.binary()),
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=2),
    )
)
def test_anything_gets_a_verdict(answer):
    for part in EVERY:
        assert part.judge("q", answer).passed == (part.verdict(answer).status == RIGHT)


def test_a_mistake_is_named_only_when_nothing_else_gives_its_answer():
    part = parts.number("", 1, 1, "", {"harmless": 1, "this": 2, "that": 2, "alone": 3})
    assert [part.verdict(number).mistake for number in (1, 2, 3, 4)] == [None, None, "alone", None]


@pytest.mark.parametrize("awkward", [2**0.5, 1 / 97, 0.004])
def test_awkward_keys_are_drawn_again(awkward):
    with pytest.raises(Redraw):
        parts.number("", 1, awkward, "")


def test_the_graded_check_says_how_an_answer_is_read():
    said = [str(readable(answer, "number", count=2)) for answer in ("4^3, 2/6", [1], ...)]
    assert "read as 64, 1/3." in said[0]
    assert "cannot be read" in said[1] and "2 numbers" in said[1]
    assert "blank" in said[2]
