"""Put an assignment's results on one page."""

from pathlib import Path

from autograder.course.folder import Course, write_whole
from autograder.insight import similarity, summary
from autograder.insight.fingerprints import Fingerprinter
from autograder.insight.published import published_answers
from autograder.insight.work import Answer, read_work
from autograder.marking import agreement
from autograder.marking.record import load_record
from autograder.marking.scores import Marking
from autograder.releasing.release import current_spec
from autograder.reports.pages import render
from autograder.term.standings import EXCUSED, GRADED, NOT_GRADED, OTHER_FORM, Standing, Standings

EXAMPLES = 25  # rows of a list that come with code; the rest are still listed


def report_path(course: Course, assignment: str) -> Path:
    return course.root / "reports" / f"{assignment}.html"


def write_report(course: Course, assignment: str) -> Path:
    course.require(assignment)
    term = Standings(course)
    everyone = term.on(assignment)
    submissions = [s for s in everyone if s.student == s.holder]  # a group's work is counted once
    graded = [standing for standing in submissions if standing.status == GRADED]
    groups = term.policy.teams[assignment].declared
    starter = [
        Answer(cell["source"].strip(), cell["cell_type"] == "code")
        for notebook in current_spec(course, assignment).notebooks.values()
        for cell in notebook["cells"]
    ]
    handed_out = frozenset(cell.text for cell in starter)
    work = {
        standing.student: read_work(course, assignment, standing.holder, handed_out)
        for standing in graded
    }
    answers = {student: written.answers for student, written in work.items()}
    fingerprints, published = Fingerprinter(starter), published_answers(course, assignment)
    clusters, n_blocked_by_helper = summary.clusters(graded, work)
    marking = Marking(term, assignment) if load_record(course, assignment).answers else None
    page = render(
        "report.html",
        title=course.settings.title,
        assignment=assignment,
        names=_names(term, submissions),
        graded=len(graded),
        not_graded=sum(standing.status == NOT_GRADED for standing in submissions),
        missing=sum(standing.is_owed for standing in everyone),
        excused=sum(standing.why == EXCUSED for standing in everyone),
        other_form=sum(standing.why == OTHER_FORM for standing in everyone),
        in_groups=sum(len(standing.team) > 1 for standing in graded),
        waiting=sum(standing.pending > 0 for standing in graded),
        median=summary.median_share(graded),
        bins=summary.distribution(graded),
        outcomes=summary.outcomes(graded, work),
        named=[cluster for cluster in clusters if cluster.mistake],
        unnamed=[cluster for cluster in clusters if not cluster.mistake],
        n_blocked_by_helper=n_blocked_by_helper,
        attention=summary.needing_attention(submissions),
        similar_groups=similarity.between_students(answers, published, fingerprints, groups),
        published_matches=similarity.against_published(answers, published, fingerprints),
        declared={standing.student: standing.details["collaborators"] for standing in graded},
        work=work,
        mark=fingerprints.mark,
        examples=EXAMPLES,
        markers=agreement.by_marker(marking) if marking else [],
        marked_twice=agreement.comparisons(marking) if marking else [],
    )
    with course.change():
        write_whole(report_path(course, assignment), page)
    return report_path(course, assignment)


def _names(term: Standings, submissions: list[Standing]) -> dict[str, str]:
    """What follows each id: a student's name, or a group's and its members."""
    people, names = term.policy.roster.students, {}
    for standing in submissions:
        if standing.hand_in and len(standing.team) > 1:
            names[standing.student] = f"{standing.group}: {', '.join(standing.team)}"
        elif standing.student in people:
            names[standing.student] = people[standing.student].name
    return names
