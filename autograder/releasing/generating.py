"""Make the student version with nbgrader's own steps, as part of a change to the course."""

import logging
from fnmatch import fnmatch
from functools import partial
from typing import Any

import nbformat
from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import ClearSolutions, NbGraderPreprocessor
from traitlets.config.loader import PyFileConfigLoader

from autograder.build.blanking import student_version
from autograder.build.setting_up import with_setup_cell
from autograder.course.due_dates import copy_due_dates
from autograder.course.folder import Course, remove, write_whole
from autograder.errors import Problem
from autograder.grading.submission import Files
from autograder.releasing.gradebook_cells import WITH_TESTS, save_cells
from autograder.releasing.pictures import without_answer_traces


class BlankAnswers(ClearSolutions):
    """Blanks our lessons as the build does, and ordinary assignments as nbgrader does."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        if "rlcourse" in nb.metadata:
            return student_version(nb), resources
        return super().preprocess(nb, resources)


class ClearAnswerTraces(NbGraderPreprocessor):
    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        return nbformat.from_dict(without_answer_traces(nb)), resources


class _Generator(GenerateAssignment):
    """The stock converter deletes, copies and commits as it goes. This one is journaled."""

    course: Course
    files: Files
    with_tests: dict[str, Any]

    def convert_notebooks(self) -> None:
        assignment = self.coursedir.assignment_id
        (self.notebooks,) = map(sorted, self.assignments.values())
        self.run_pre_convert_hook()
        remove(folder := self.course.release(assignment))
        for name, data in self.files.items():
            if not any(fnmatch(p, glob) for p in name.split("/") for glob in self.coursedir.ignore):
                write_whole(folder / name, data)
        for notebook in self.notebooks:
            self.convert_single_notebook(notebook)
        self.set_permissions(assignment, ".")
        self.run_post_convert_hook()

    def write_single_notebook(self, output: str, resources: Any) -> None:
        names = resources["nbgrader"]
        path = self.course.release(names["assignment"]) / f"{names['notebook']}.ipynb"
        write_whole(path, with_setup_cell(output.encode(), self.course.settings.install_from))
        self.with_tests[names["notebook"]] = resources[WITH_TESTS]


def generate(course: Course, assignment: str, files: Files) -> dict[str, Any]:
    """Write release/ASSIGNMENT with these files, and put its cells in the gradebook.

    Return each notebook as it was before its hidden tests were taken out.
    """
    config = PyFileConfigLoader(str(course.root / "nbgrader_config.py")).load_config()
    config.CourseDirectory.assignment_id = assignment
    quiet = logging.Logger("release", logging.CRITICAL)  # its errors quote solutions
    generator = _Generator(CourseDirectory(config=config), config=config, log=quiet)
    generator.course, generator.files, generator.with_tests = course, files, {}
    with course.change() as change:
        try:
            generator.start()
        except (OSError, Problem):
            raise
        except Exception as error:  # nbgrader's steps raise all kinds
            cause = " ".join(f"{type(error).__name__}: {error}".split())[:500]
            raise Problem(f"{assignment} cannot be released. {cause}") from None
        course_id = generator.coursedir.course_id
        change.write_gradebook(partial(save_cells, course_id, assignment, generator.with_tests))
        copy_due_dates(course)
    return generator.with_tests
