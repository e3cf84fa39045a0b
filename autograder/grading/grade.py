"""Grade one submission. This needs no course folder, so it runs in a pool or on a cluster alike."""

import traceback
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from autograder.confinement.limits import Limits
from autograder.confinement.workers import Preload, start_worker
from autograder.grading.finding_notebooks import FoundNotebook, find_notebooks
from autograder.grading.follow_through import follow_through
from autograder.grading.scoring import Mark, score
from autograder.grading.spec import GradingSpec, digest_files
from autograder.grading.submission import Files, NotGraded
from rlcourse import cells, extras
from rlcourse.cells import Notebook
from rlcourse.checking.catalogue import Entry
from rlcourse.checking.runner.matching import match
from rlcourse.checking.runner.notebook_run import Runner, needs_checks
from rlcourse.checking.runner.repair import as_cells, repair
from rlcourse.checking.runner.session import CheckCode
from rlcourse.checking.runner.supervision import MachineFault
from rlcourse.exams import answer_cells
from rlcourse.exams.questions import Part

DOCUMENTS = (".pdf", ".png", ".jpg", ".jpeg", ".heic", ".docx", ".odt", ".tex", ".md", ".txt")
NO_TORCH = f"The grader lacks PyTorch, which this assignment needs. Run `{extras.PIP_INSTALL}`."


@dataclass
class Graded:
    """The outcome of grading one submission: its marks and notebooks, or why there are none."""

    reason: str = ""  # why it is not graded; empty if it is
    worth_retrying: bool = False  # whether the fault was ours or the machine's
    notebooks: dict[str, Notebook] = field(default_factory=dict)
    marks: dict[str, dict[str, Mark]] = field(default_factory=dict)  # by notebook and grade id
    exercises: dict[str, dict[str, Any]] = field(default_factory=dict)  # status, mistake, behaviour
    collaborators: list[str] | None = None
    work: str = ""  # a digest of the files that were handed in


def grade(spec: GradingSpec, files: Files, limits: Limits) -> Graded:
    """Never raises: a fault of ours or of the machine gives a reason, and never a zero."""
    graded = Graded(work=digest_files(files))
    try:
        if spec.needs_torch and not extras.has_torch():
            raise MachineFault(NO_TORCH)
        chosen = find_notebooks(spec, files)
        for name, master in spec.notebooks.items():
            found = chosen.get(name) or FoundNotebook(
                master, match(master["cells"], master["cells"])
            )
            _grade_notebook(
                graded, spec, name, found, _files_beside(found, files) | spec.files, limits
            )
        return graded
    except NotGraded as refusal:
        return Graded(cells.text(str(refusal)))
    except MachineFault as fault:
        return Graded(str(fault), worth_retrying=True)
    except OSError as error:
        return Graded(f"The machine failed: {error}.", worth_retrying=True)
    except Exception as error:
        where = traceback.extract_tb(error.__traceback__)[-1]
        reason = f"The grader failed with {error!r} in {where.name}, line {where.lineno}."
        return Graded(reason, worth_retrying=True)


def _files_beside(found: FoundNotebook, files: Files) -> Files:
    """The student's files, with those in the notebook's folder moved up to lie beside it.

    Where two names then clash, the file from the notebook's folder wins.
    """
    names = sorted(files, key=lambda name: name.startswith(found.folder))
    return {name.removeprefix(found.folder): files[name] for name in names}


def _name_exam_answers(
    found: FoundNotebook, master: Notebook, entries: Mapping[str, Entry]
) -> None:
    """In an exam, a cell that holds nothing but `0.25` is still the answer to its part."""
    for matched in found.matched_cells:
        name = "" if matched.origin is None else cells.grade_id(master["cells"][matched.origin])
        if (
            name in entries
            and isinstance(entries[name].definition, Part)
            and matched.source.strip()
        ):
            matched.source = answer_cells.with_header(name, matched.source)


def _grade_notebook(
    graded: Graded, spec: GradingSpec, name: str, found: FoundNotebook, files: Files, limits: Limits
) -> None:
    master = spec.notebooks[name]
    language = master["metadata"].get("kernelspec", {}).get("language", "python")
    if language.casefold() != "python":
        raise NotGraded(f"{name} is written in {language}, and only Python is graded.")
    _name_exam_answers(found, master, spec.entries(name))
    matched_cells = repair(found.matched_cells, master["cells"])
    notebook = as_cells(matched_cells, master["cells"], spec.tests[name])
    entries = spec.entries(name)
    preload = Preload(spec.imports, tuple(spec.modules.items()) if needs_checks(entries) else ())
    runner = Runner(
        master,
        entries,
        CheckCode(spec.modules),
        lambda: start_worker(files, limits, preload),
        limits.cell_seconds,
        spec.known_right,
    )
    run = runner.run(notebook)
    run.results = follow_through(runner, notebook, run, spec.solutions)
    documents = {
        file: data
        for file, data in files.items()
        if file.casefold().endswith(DOCUMENTS) and file not in spec.files
    }
    graded.notebooks[name], graded.marks[name] = score(
        matched_cells, master, spec.tests[name], run, documents
    )
    graded.exercises |= {
        exercise: {
            "status": result.status,
            "mistake": result.mistake and cells.text(result.mistake)[:80],
            "behaviour": run.behaviours.get(exercise),
            "waits_for": list(result.waits_for),
            "hidden": result.hidden,
        }
        for exercise, result in run.results.items()
    }
    if (declared := cells.collaborators(found.notebook)) is not None:
        graded.collaborators = declared
