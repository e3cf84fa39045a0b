"""The recorded practice questions. `rlgrade build` writes them from the templates."""

import gzip
import json
import random
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from rlcourse.exams import syllabus
from rlcourse.exams.questions import Question

PATH = Path(__file__).with_name("bank.json.gz")


@cache
def variants() -> dict[str, list[Question]]:
    """Every recorded question, by the name of its template."""
    recorded = json.loads(gzip.decompress(PATH.read_bytes()))
    return {name: list(map(Question.from_data, data)) for name, data in recorded.items()}


def draw(seed: int, topics: Sequence[str] = ()) -> list[Question]:
    """The questions of one practice exam. The same seed and topics give the same ones."""
    rng = random.Random(f"practice {seed}")
    kinds = [questions[0] for questions in variants().values()]
    chosen = syllabus.on_topics(kinds, topics, rng) if topics else syllabus.whole_exam(kinds, rng)
    exam: list[Question] = []
    for kind in chosen:
        exam.append(
            rng.choice([question for question in variants()[kind.template] if question not in exam])
        )
    return exam
