"""Typed forms of a known value are read as that value or asked about, and never as another."""

import re
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlcourse.exams import answer_cells, bank, own_python
from rlcourse.exams.forms import NUMBER, Form
from rlcourse.exams.questions import RIGHT, UNREADABLE
from rlcourse.exams.unreadable import Unreadable
from tests.exams.library import typed_in
from tests.exams.test_answers import EVERY, STATES

VULGAR = dict(zip(map(Fraction, ["1/4", "1/2", "3/4", "1/8"]), "¼½¾⅛"))
VALUES = st.builds(
    Fraction, st.integers(-9000, 9000) | st.integers(-20, 20), st.sampled_from([1, 2, 4, 8])
)


@st.composite
def written(draw, value):
    """One of the ways, clear or careless, in which someone might type a value."""
    size = abs(value)
    whole, rest = divmod(size, 1)
    decimal = f"{float(size):.10g}"
    ways = [decimal, decimal.replace(".", ","), decimal.replace(".", "·"), str(size)]
    ways += [
        f"{float(size):,.10g}",
        f"{float(size * 100):.10g}%",
        f"{size.numerator} / {size.denominator}",
    ]
    if rest and whole:
        ways += [f"{whole} {rest}", f"{whole}{VULGAR.get(rest, f' {rest}')}", f"{whole}-{rest}"]
    text = draw(st.sampled_from(["-", "−", "–"])) * (value < 0) + draw(st.sampled_from(ways))
    before = ["", "", "", "~", "≈ ", "about ", f"2 × {float(value / 2):.10g} = "]
    return draw(st.sampled_from(before)) + text + draw(st.sampled_from(["", "", "", " sweeps"]))


def values_read(form, text):
    try:
        return [entry.value for entry in form.read(typed_in(text))]
    except Unreadable:
        return None


@settings(max_examples=300)
@given(st.data(), st.lists(VALUES, min_size=1, max_size=3))
def test_numbers_are_never_read_as_others(data, values):
    separator = data.draw(st.sampled_from([", ", ",", "; ", " ", " and ", " , ", ",\n"]))
    around = data.draw(st.sampled_from(["{}", "({})", "[{}]", '"{}"', "w = ({})"]))
    text = around.format(separator.join(data.draw(written(value)) for value in values))
    assert values_read(Form(NUMBER, len(values)), text) in (None, pytest.approx(values))


@given(st.lists(VALUES, min_size=1, max_size=5), st.sampled_from([str, float]))
def test_plain_numbers_are_always_read(values, style):
    text = ", ".join(str(style(value)) for value in values)
    assert values_read(Form(NUMBER, len(values)), text) == pytest.approx(values)


@settings(max_examples=200)
@given(st.data(), VALUES, VALUES, st.sampled_from(["V({}) = ", "{}: ", "V_{}=", "v({}) is "]))
def test_labels_are_honoured_in_either_order(data, a, b, label):
    entries = [label.format(name) + data.draw(written(value)) for name, value in zip("AB", (a, b))]
    text = ", ".join(data.draw(st.permutations(entries)))
    assert values_read(STATES.form, text) in (None, pytest.approx([a, b]))


def test_the_banks_own_labels_are_honoured_when_given_backwards():
    tried = 0
    for part in (p for variants in bank.variants().values() for p in variants[0].parts):
        asked = part.prompt.rpartition(". ")[2]
        names = re.findall(r"[VQd](?:\^π|_\d)?\([A-E](?:, \w+)?\)", asked)
        if len(names) == len(part.key) > 1:
            entries = [f"{name} = {part.form.show([key])}" for name, key in zip(names, part.key)]
            assert part.verdict(", ".join(reversed(entries))).status == RIGHT, part.prompt
            tried += 1
    assert tried > 10


PIECES = [*"0123456789", *"aα.,;:=^*/()[]{}-+ \n%½²·~'#", " and ", " or ", "up", "yes", "V(A)", "e"]


@settings(max_examples=200)
@given(st.text(max_size=30) | st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_gets_a_verdict(text):
    for part in (*EVERY, STATES):
        assert part.judge("q", typed_in(text)).passed == (part.verdict(typed_in(text))[0] == RIGHT)


@pytest.mark.timeout(120)
@pytest.mark.parametrize("piece", ["(", "9^", "-", "9", "1,", "a", "a=", "√", "in ", "1 (", "[1,"])
@pytest.mark.parametrize("length", [990, 100_000])
def test_long_text_is_refused_without_a_hang(piece, length):
    text = piece * (length // len(piece)) + "!"
    assert answer_cells.answers(f"q1a = {text}") == {"q1a": text}
    assert own_python.value(text, {}) == text
    assert {part.verdict(text).status for part in EVERY} == {UNREADABLE}
