"""Take away the words around an answer that cannot change it: `I think 8, because ...` is 8."""

import re

_HEDGE = "i think|i guess|i believe|maybe|probably"
_BEFORE = re.compile(rf"^(?:(?:{_HEDGE}|it s|the answer|answer|ans)\b(?: is\b)?[ ,:]*)+", re.I)
_AFTER = re.compile(rf"[ ,(]+(?:{_HEDGE}|respectively|in that order)[).? ]*$", re.I)
_REASON = re.compile(r"[ ,;:.(\n-]+(?:because|since)\b", re.I)
_FOR_EVERY_ENTRY = re.compile(
    r"(both|all)(?: are)? (.+)|(.+?) (?:(?:for|in|to) )?(both|all|each)\.?", re.I
)


def removed(text: str) -> str:
    answer = _REASON.split(text, maxsplit=1)[0]
    return _AFTER.sub("", _BEFORE.sub("", answer))


def for_every_entry(text: str, count: int) -> str | None:
    """The one value in `both 0.5`, `all 0` or `yes to both`, if the text is of that kind."""
    found = _FOR_EVERY_ENTRY.fullmatch(text)
    if not found or re.search(r"[,;&]| and ", text):
        return None
    is_miscounted = (found[1] or found[4]).lower() == "both" and count != 2
    return None if is_miscounted else found[2] or found[3]
