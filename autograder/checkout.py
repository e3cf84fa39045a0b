"""Write the built files, or find those that are stale."""

import copy
import gzip
import hashlib
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import nbformat

from autograder.build.lesson import Lesson, lessons, runnable
from autograder.build.rounding import same_but_for_rounding
from autograder.errors import Problem
from autograder.exams import practice_bank
from autograder.exams.templates import Library
from rlcourse import cells, setup_cell
from rlcourse.cells import Notebook
from rlcourse.checking import catalogue
from rlcourse.exams import bank


def build(root: Path, only: Sequence[str] = (), write: bool = True) -> list[Path]:
    """Bring the checkout at `root` up to date with its `solutions/`. Return what was stale.

    A lesson that cannot be run here is left as it is, unless it is asked for by name.
    """
    every = lessons(root / "solutions")
    if unknown := set(only) - {lesson.name for lesson in every} - {"exams"}:
        raise Problem(f"There is no lesson {min(unknown)!r} in {root / 'solutions'}.")
    exercises = root / "rlcourse" / "exercises"
    wanted: dict[Path, str] = {}
    chosen = [lesson for lesson in every if lesson.name in only] if only else runnable(every)
    left_alone = {lesson.name for lesson in every if lesson not in chosen}
    for lesson in chosen:
        try:
            recorded = catalogue.recorded_folder(lesson.name, exercises)
            wanted |= dict(_files(lesson, root / "notebooks", recorded))
        except Problem as problem:
            raise Problem(f"{lesson.name}: {problem.message}") from problem
    if (not only or "exams" in only) and (root / "solutions" / "exams").is_dir():
        wanted |= dict(_exam_files(root))
    existing = catalogue.recorded_files(exercises)
    orphans = [
        path
        for path, lesson in existing.items()
        if path not in wanted and lesson not in left_alone and (not only or lesson in only)
    ]
    _refuse_shared_names([*wanted, *(path for path in existing if path not in orphans)])

    stale = [path for path, text in wanted.items() if not _is_current(path, text)]
    if write:
        for path in stale:
            if path.suffix == ".ipynb" and path.exists() and _holds_work(path):
                raise Problem(f"{path} holds someone's answers. Move it away, then build again.")
        for path in stale:
            path.parent.mkdir(parents=True, exist_ok=True)
            data = wanted[path].encode()
            path.write_bytes(gzip.compress(data, mtime=0) if path.suffix == ".gz" else data)
        for path in orphans:
            path.unlink()
    return stale + orphans


def notebook_text(student: Notebook) -> str:
    """A blank notebook as a file, with a digest that shows if anyone later works in it."""
    student["metadata"]["rlcourse"]["blank"] = _work_digest(student)
    return nbformat.writes(nbformat.from_dict(setup_cell.add(student))) + "\n"


def _files(lesson: Lesson, notebooks: Path, recorded: Path) -> Iterator[tuple[Path, str]]:
    yield notebooks / f"{lesson.name}.ipynb", notebook_text(_with_checksums(lesson.student))
    for name, suite in lesson.suites().items():
        yield recorded / f"{name}.json", suite.to_json()


def _with_checksums(student: Notebook) -> Notebook:
    """nbgrader's Validate button knows an unanswered question by the checksum of its blank cell."""
    from nbgrader.utils import compute_checksum  # slow to import

    student = copy.deepcopy(student)
    for cell in filter(cells.is_answer, student["cells"]):
        if cells.marks(cell)["grade"]:
            cells.marks(cell)["checksum"] = compute_checksum(cell)
    return student


def _exam_files(root: Path) -> Iterator[tuple[Path, str]]:
    library = Library(root / "solutions")
    recorded = practice_bank.record_bank(library)
    yield root / "rlcourse" / "exams" / bank.PATH.name, practice_bank.bank_text(recorded)
    for name, exam in practice_bank.ready_made(library, recorded).items():
        yield root / "notebooks" / f"{name}.ipynb", notebook_text(nbformat.from_dict(exam))


def _refuse_shared_names(paths: list[Path]) -> None:
    homes: dict[str, str] = {}
    for path in (path for path in paths if path.suffix == ".json"):
        lesson = path.parents[1].name.removeprefix(catalogue.PREFIX)
        if homes.setdefault(path.stem, lesson) != lesson:
            raise Problem(
                f"cell {path.stem!r} has a duplicate id: it is in both {homes[path.stem]} "
                f"and {lesson}."
            )


def _work_digest(notebook: Notebook) -> str:
    work = [
        c["source"] for c in notebook["cells"] if c["cell_type"] == "code" or cells.is_answer(c)
    ]
    return hashlib.sha256(json.dumps(list(filter(None, work))).encode()).hexdigest()[:16]


def _holds_work(path: Path) -> bool:
    try:
        notebook = cells.read_notebook(path.read_bytes())
    except ValueError:
        return True  # it cannot be shown to be blank
    return notebook["metadata"].get("rlcourse", {}).get("blank") != _work_digest(notebook)


def _is_current(path: Path, text: str) -> bool:
    try:
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        return same_but_for_rounding(json.loads(data), json.loads(text))
    except (FileNotFoundError, ValueError, EOFError, gzip.BadGzipFile):
        return False
