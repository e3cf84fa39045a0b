"""Two markers mark an invented class by keyboard, with no network."""

import json
from itertools import product
from pathlib import Path

import pytest
from playwright.sync_api import expect

from autograder.course.nbgrader_import import api
from autograder.demo import hand_in
from autograder.exams import printing
from rlcourse.exams import bank
from tests.marking.invented import BOUND, download, hand_in_proof, page_path, students_of
from tests.support import browser
from tests.support.accessibility import violations
from tests.support.page_width import WINDOW
from tests.support.tiny import NAME, rlgrade, solved

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("marking")]
KEYS = dict(ada="a", ben="1", cam="0", dee="2", fay="1+", gus="0")
SCORES = dict(ada=4, ben=3, cam=0, dee=1, eli=1, fay=3.5, gus=0, hal=0)
COMMENT = "Running it is **no proof** that $\\gamma < 1$ is enough."


def saved(page, folder):
    with page.expect_download() as download:
        page.keyboard.press("d")
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def mark_page(page, course, marker):
    """Reload after every answer's ticks, before they are saved with Enter."""
    page.goto(page_path(course, marker).as_uri())
    has_comment = False
    for student, *_ in students_of(course, marker):
        page.keyboard.press("Enter")
        expect(page.locator("#notice")).to_contain_text("Tick an item first")
        page.keyboard.type(KEYS[student])
        if student in ("cam", "gus"):
            page.keyboard.type("q" if has_comment else f"c{COMMENT}")
            has_comment = True
        page.reload()
        expect(page.locator("#score")).to_contain_text(f"{SCORES[student]:g} / 4")
        assert student not in page.locator("body").inner_text().split()
        page.keyboard.press("Enter")
    expect(page.locator("#finished")).to_be_visible()


def test_the_gradebook_the_feedback_and_the_export_agree(course, tmp_path):
    rlgrade(course, "marking", NAME, "--markers", "tia,uma")
    requests, errors, files = [], [], []
    with browser.chromium() as page:
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", errors.append)
        for marker in ("tia", "uma"):
            mark_page(page, course, marker)
            files.append(saved(page, tmp_path))
            assert page.evaluate("window.ran") is None
        assert "still wait: 0" in rlgrade(course, "marks", *files)
        rlgrade(course, "feedback", NAME)
        exported = json.loads(rlgrade(course, "export", "--format", "json"))
        with api.Gradebook(course.db_url) as gradebook:
            for student, score in SCORES.items():
                assert gradebook.find_grade("proof", NAME, NAME, student).score == score
                page.goto((course.feedback(student, NAME) / f"{NAME}.html").as_uri())
                expect(page.locator("h2#proof")).to_contain_text(f"{score:g} / 4")
                if student in ("cam", "gus"):
                    expect(page.locator(".comment strong")).to_have_text("no proof")
                    expect(page.locator(".comment li").last).to_have_text("✗ 0 of 1: the limit")
                    expect(page.locator(".comment math")).to_have_count(2)
    assert {row["student"]: row["exercises"]["proof"] for row in exported} == SCORES
    assert not errors and all(url.startswith(("file:", "blob:", "chrome")) for url in requests)


def test_on_a_phone_by_touch_with_new_points_and_after_closing_the_tab(course, tmp_path):
    rlgrade(course, "marking", NAME, "--markers", "tia")
    order, address = students_of(course, "tia"), page_path(course, "tia").as_uri()
    with browser.chromium() as first:
        window = first.context.browser.new_context(viewport={"width": 375, "height": 700})
        (page := window.new_page()).goto(address)
        for _ in order:
            assert page.evaluate("document.documentElement.scrollWidth") <= 375
            expect(page.locator("#rubric")).to_be_in_viewport()
            page.locator("#rubric label").first.click()
            page.get_by_role("button", name="Save, and next").click()
        page.get_by_label("Points for item 1").fill("2")
        page.keyboard.press("Enter")
        expect(page.locator("#notice")).to_contain_text("add up to 3")
        page.close()
        (page := window.new_page()).goto(address)
        expect(page.locator("#score")).to_have_text("2 / 4")
        page.get_by_label("Show names").check()
        expect(page.locator("#names")).to_have_text(", ".join(order[-1]))
        rlgrade(course, "marks", saved(page, tmp_path))
    exported = json.loads(rlgrade(course, "export", "--format", "json"))
    assert sorted(row["exercises"]["proof"] for row in exported) == [0] + [2] * 7


def test_another_keyboard_layout_a_signed_answer_and_a_mark_that_is_not_saved(course, tmp_path):
    (roster := tmp_path / "roster.csv").write_text("id,name\nben,Ben O'Neil (Jr.)")
    rlgrade(course, "roster", roster)
    hand_in_proof(course, "ben", "By ben o'neil (Jr.): it contracts.")
    rlgrade(course, "grade", NAME, "--jobs", 1)
    rlgrade(course, "marking", NAME, "--markers", "tia", "--student", "ben")
    with browser.chromium() as page:
        page.goto(page_path(course, "regrade-ben-tia").as_uri())
        expect(page.locator("#answer")).to_have_text("By [name]: it contracts.")
        # Russian, then French, where the key in the place of A types q.
        for key, code, score in (("ф", "KeyA", 4), ("&", "Digit1", 1), ("é", "Digit2", 0)):
            page.locator("body").dispatch_event("keydown", {"key": key, "code": code})
            page.locator("body").dispatch_event("keydown", {"key": "q", "code": "KeyA"})
            expect(page.locator("#score")).to_have_text(f"{score} / 4")
        assert json.loads(saved(page, tmp_path).read_text())["marks"] == []
        expect(page.locator("#notice")).to_contain_text("not in the file")


def test_a_browser_that_keeps_nothing_says_so_and_still_hands_back(course, tmp_path):
    rlgrade(course, "marking", NAME, "--markers", "tia")
    with browser.chromium() as page:
        page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full') }")
        page.goto(page_path(course, "tia").as_uri())
        expect(page.locator("#not-kept")).to_be_visible()
        page.keyboard.type("a\n")
        assert len(json.loads(saved(page, tmp_path).read_text())["marks"]) == 1


def test_the_pages_that_we_write_are_accessible_and_fit_a_narrow_window(course, tmp_path):
    hand_in(course, NAME, "hal", solved(course, q_values=("mdp.gamma * V", "V")))
    rlgrade(course, "grade", NAME, "--jobs", 1)
    rlgrade(course, "marking", NAME, "--markers", "tia")
    marking = page_path(course, "tia").rename(tmp_path / "marking.html")
    rlgrade(course, "marking", NAME, "--markers", "tia")
    rlgrade(course, "marks", download(course, "tia", {"ada": [BOUND]}, comment=COMMENT))
    rlgrade(course, "feedback", NAME)
    report = Path(rlgrade(course, "report", NAME).removeprefix("Wrote ").strip())
    pages = [marking, report]
    pages += [course.feedback(student, NAME) / f"{NAME}.html" for student in ("ada", "hal")]
    questions = [bank.variants()[name][0] for name in ("gridworld_sweeps", "random_walk")]
    for name, text in printing.pages("RL", "Quiz 1, form A", questions).items():
        pages.append(tmp_path / name)
        pages[-1].write_text(text, "utf-8")
    found = []
    with browser.chromium(WINDOW) as page:
        for path, theme in product(pages, ("light", "dark")):
            page.emulate_media(color_scheme=theme)
            page.goto(path.as_uri())
            page.locator("details").evaluate_all("all => all.forEach(it => it.open = true)")
            page.screenshot(path=tmp_path / f"{path.parent.name}-{path.stem}-{theme}.png")
            assert page.evaluate("document.documentElement.scrollWidth") <= WINDOW, path
            found += [f"{path.name}, {theme}: {line}" for line in violations(page)]
    assert not found, "\n".join(found)
