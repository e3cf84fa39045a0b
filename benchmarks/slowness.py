"""The note that a check adds to a slow answer: whether its figures hold, and who gets it."""

import time

import numpy as np

from autograder.build.lesson import lessons, runnable
from benchmarks.measuring import ROOT
from benchmarks.notebooks import CHECK_SECONDS
from benchmarks.plain_loops import plain_loop_answers
from benchmarks.results import Figure, Results
from rlcourse import check, nn
from rlcourse.checking import slowness


def run(results: Results, quick: bool) -> None:
    """The solution must take about what its workload says, or right answers get false notes."""
    results.table("Workload", "Solution", "Over what is listed", "In plain loops", "Their check")
    workloads = slowness.workloads()
    for lesson in runnable(lessons(ROOT / "solutions"))[5 : 6 if quick else None]:
        plain = plain_loop_answers(lesson)
        for name in filter(workloads.__contains__, lesson.exercises):
            workload, in_loops = (
                workloads[name],
                lesson.answers.edited(name, {name: lesson.answers.sources[name], **plain}),
            )
            with nn.one_thread():
                solution, slow = (
                    slowness.seconds_on_our_machine(
                        workload.prepare(answer, np.random.default_rng(0))
                    )[0]
                    for answer in (lesson.answers[name], in_loops)
                )
            began = time.process_time()
            slowness.with_note_if_slow(check(in_loops, name, show=False), in_loops)
            results.row(
                name,
                Figure(1e6 * solution, " µs"),
                Figure(solution / workload.needs, "×", at_most=2),
                Figure(slow / solution, "×"),
                Figure(time.process_time() - began, at_most=CHECK_SECONDS),
            )
