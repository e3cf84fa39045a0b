"""What `run_autograder` runs, as root, in Gradescope's container."""

import json
import os
import sys
from pathlib import Path

from autograder.confinement.limits import Limits
from autograder.grading.grade import Graded, grade
from autograder.grading.spec import GradingSpec
from autograder.grading.submission import NotGraded, read_files
from autograder.packaging.gradescope.results import hidden_inputs, results

# The default container has 768 MB, for the grader, the loaded imports and student code together.
GROWTH_MB, SCRATCH_MB = 384, 50


def main(root: Path, rehearse: bool) -> None:
    if os.geteuid():
        sys.exit("This must run as root, so that student code can run as another user.")
    root.chmod(0o700)  # the spec, the results and the earlier submissions
    source, target = root / "source", root / "results" / "results.json"
    target.unlink(missing_ok=True)
    beside = read_files(source / "files", limit=None) if (source / "files").is_dir() else {}
    spec = GradingSpec.read(source / "paper.json", beside)
    seconds = json.loads((source / "limits.json").read_bytes())["cell_seconds"]
    limits = Limits(
        cell_seconds=seconds,
        scratch_mb=SCRATCH_MB,
        growth_mb=GROWTH_MB,
        secrets=(str(root.resolve()),),
        separate_user=True,
    )
    blank = {
        f"{name}.ipynb": json.dumps(notebook).encode() for name, notebook in spec.notebooks.items()
    }
    try:
        graded = grade(spec, blank if rehearse else read_files(root / "submission"), limits)
    except NotGraded as reason:
        graded = Graded(str(reason))
    if graded.worth_retrying or (rehearse and graded.reason):
        sys.exit(f"Not graded. {graded.reason}")  # with no results, Gradescope gives no score
    if not rehearse:
        target.parent.mkdir(exist_ok=True)
        target.write_text(json.dumps(results(spec, graded), indent=1), "utf-8")
        sys.stdout.buffer.write(hidden_inputs(spec, graded).encode())


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--rehearse" in sys.argv)
