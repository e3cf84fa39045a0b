"""The topics of exams, how a midterm's six questions are chosen, and the time allowed."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from typing import Protocol, TypeVar

# Each topic's lesson. The position is the lesson's number.
LESSONS = {
    "framing": "00_background",
    "mdps": "01_mdps",
    "planning": "02_planning",
    "prediction": "03_prediction",
    "control": "04_q_learning",
    "approximation": "05_approximation",
    "dqn": "06_dqn",
    "imitation": "07_imitation",
    "policy_search": "08_policy_search",
    "old_data": "09_old_data",
    "exploration": "10_exploration",
    "safety": "11_safety",
    "tree_search": "12_tree_search",
    "preferences": "13_preferences",
}
# A question for each line. Imitation and policy search share one, since they are tested lightly.
SLOTS = (
    ("framing", "mdps"),
    ("planning",),
    ("prediction",),
    ("control",),
    ("approximation", "dqn"),
    ("imitation", "policy_search"),
)
MIDTERM_TOPICS = [topic for slot in SLOTS for topic in slot]
CALCULATION, CONCEPTS, PROOF = "calculation", "concepts", "proof"
MINUTES = 80  # for a whole midterm


class Classified(Protocol):
    @property
    def topic(self) -> str: ...
    @property
    def style(self) -> str: ...


T = TypeVar("T", bound=Classified)


def minutes_for(n_questions: int) -> int:
    """The time allowed at a midterm's pace, rounded up to five minutes."""
    return 5 * math.ceil(MINUTES * n_questions / len(SLOTS) / 5)


def lesson_of(heading: str) -> str:
    """The lesson with a section such as "2.7 Policy iteration"."""
    return list(LESSONS.values())[int(heading.partition(".")[0])]


def whole_exam(templates: Sequence[T], rng: random.Random) -> list[T]:
    """One template a slot: one proof, one or two on concepts, and the rest calculations."""
    for _ in range(10_000):
        chosen = [
            rng.choice([template for template in templates if template.topic in slot])
            for slot in SLOTS
        ]
        styles = Counter(template.style for template in chosen)
        if styles[PROOF] == 1 and styles[CONCEPTS] in (1, 2):
            return chosen
    raise LookupError("These templates cannot make an exam with one proof and some concepts.")


def on_topics(templates: Sequence[T], topics: Sequence[str], rng: random.Random) -> list[T]:
    """Take the topics in turn. Only a calculation is repeated, once its topic has run out."""
    unused = {
        topic: [template for template in templates if template.topic == topic] for topic in topics
    }
    chosen = []
    for turn in range(max(len(SLOTS), len(unused))):
        topic = list(unused)[turn % len(unused)]
        pool = unused[topic]
        if not pool:
            pool += [
                template
                for template in templates
                if template.topic == topic and template.style == CALCULATION
            ]
        chosen.append(pool.pop(rng.randrange(len(pool))))
    return chosen
