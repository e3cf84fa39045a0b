"""The reasons for which an answer is not read. Each message is written for the student."""

import reprlib


class Unreadable(ValueError):
    """An answer does not have the form that was asked for."""


class Ambiguous(Unreadable):
    """An answer could mean two things, so the student is asked which."""


class Blank(Unreadable):
    """Nothing has been typed."""


class NotUnderstood(Unreadable):
    def __init__(self, text: str) -> None:
        super().__init__(f"{reprlib.repr(text.strip())} is not understood.")
