"""Choose the drill's next question from how the earlier ones went."""

import random
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from rlcourse.exams import bank, history
from rlcourse.exams.marking import WEAK
from rlcourse.exams.questions import Question

RECENT = 2  # how many of a topic's latest questions say whether it is weak


class Attempt(NamedTuple):
    topic: str
    template: str
    variant: str  # a digest of the question
    share: float | None  # of its points; None if it was skipped

    @classmethod
    def at(cls, question: Question, share: float | None) -> "Attempt":
        return cls(question.topic, question.template, history.digest(*question.asked), share)


def weak_topics(topics: Sequence[str], past: Sequence[Attempt]) -> list[str]:
    def is_weak(topic: str) -> bool:
        shares = [one.share for one in past if one.topic == topic and one.share is not None]
        return bool(shares) and fmean(shares[-RECENT:]) < WEAK

    return list(filter(is_weak, topics))


def next_question(
    topics: Sequence[str], past: Sequence[Attempt], turn: int, rng: random.Random
) -> Question:
    """Even turns go back to a weak topic. The others take whatever has waited longest."""
    last_asked = {
        name: when
        for when, one in enumerate(past)
        for name in (one.topic, one.template, one.variant)
    }

    def longest_waiting(names: Sequence[str]) -> str:
        return min(rng.sample(names, len(names)), key=lambda name: last_asked.get(name, -1))

    just_asked = past[-1] if past and turn else None
    weak = weak_topics(topics, past) if turn % 2 == 0 else []
    if just_asked and len(topics) > 1:
        weak = [topic for topic in weak if topic != just_asked.topic]
    topic = longest_waiting(weak or topics)

    templates = [name for name, (first, *_) in bank.variants().items() if first.topic == topic]
    shares = {one.template: one.share for one in past if one.share is not None}
    missed = [name for name in templates if shares.get(name, 1) < WEAK and turn % 2 == 0]
    missed = [name for name in missed if not just_asked or name != just_asked.template]
    questions = bank.variants()[longest_waiting(missed or templates)]
    variants = {history.digest(*question.asked): question for question in questions}
    return variants[longest_waiting(list(variants))]
