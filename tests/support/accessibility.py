"""axe-core, which finds what would stop someone who uses a screen reader or a keyboard."""

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import Locator

_RUN = """async elements => {
    const found = await axe.run(elements ?? document, {resultTypes: ['violations']});
    return found.violations.flatMap(rule => rule.nodes.map(
        node => `${rule.id}: ${node.html.slice(0, 160)} ${node.failureSummary}`));
}"""


def violations(target):
    """What axe-core's default rules find in a page, or in every element that a locator matches.

    Each is a line of text, so `assert violations(page) == []` says what to mend.
    """
    is_part = isinstance(target, Locator)
    page = target.page if is_part else target
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    if is_part:
        assert target.count(), f"{target} matches nothing"
        return target.evaluate_all(_RUN)
    return page.evaluate(_RUN, None)
