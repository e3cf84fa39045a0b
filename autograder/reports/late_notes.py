"""What the policy means for one student's assignment, in sentences for their page."""

from autograder.name_lists import counted
from autograder.reports.pages import number
from autograder.term.standings import EXCUSED, OTHER_FORM, Standing, Standings

WHEN = "%a %d %b %Y, %H:%M %Z"


def late_notes(term: Standings, standing: Standing) -> list[str]:
    policy, notes = term.policy, _on_the_work(standing)
    allowed, left = policy.settings.late.free_days, policy.late_days(standing.student).left
    if allowed and any(work.rules.due for work in policy.works.values()):
        count = "not known yet" if left is None else f"{left} of {allowed}"
        notes.append(f"Free late days left this term: {count}.")
    return notes


def group_notes(term: Standings, standing: Standing) -> list[str]:
    """For a page that the whole group reads: only what is true of every member."""
    first, *others = (_on_the_work(term.of(who, standing.assignment)) for who in standing.team)
    common = [note for note in first if all(note in notes for notes in others)]
    if all(notes == common for notes in (first, *others)):
        return common
    return [*common, "What this counts for differs between members: see your own grade."]


def _on_the_work(standing: Standing) -> list[str]:
    if standing.why == EXCUSED:
        return ["You are excused from this assignment. It does not count towards your total."]
    if standing.why == OTHER_FORM:
        return ["Another form of this exam counts for you, and this one does not."]
    notes, due, hand_in = [], standing.due, standing.hand_in
    if standing.mark is not None:
        notes.append(f"Your instructor has set this score to {number(standing.mark)}.")
    if due and hand_in:
        notes.append(f"Due {due:{WHEN}}{', with your extension' * standing.is_extended}.")
        if hand_in.time:
            notes.append(f"Handed in {hand_in.time.astimezone(due.tzinfo):{WHEN}}.")
        elif hand_in.marked_late is None:
            notes.append("The time that you handed in is not known, so there is no penalty.")
        notes += _penalty(standing)
    return notes


def _penalty(standing: Standing) -> list[str]:
    days, free, percent = standing.lateness
    if days is None:
        return ["It is marked late, and its late days are still to be worked out."]
    if not days:
        return []
    late = f"{counted(days, 'day')} late"
    notes = [f"{late}, with {free} free." if free else f"{late}."]
    score = standing.score if standing.mark is None else standing.mark
    if percent is None:
        notes.append("Any penalty waits on the time of earlier late work.")
    elif percent and score is not None:
        final = f"{number(score - standing.penalty)} / {number(standing.max_score)}"
        so_far = " so far" if standing.pending else ""
        notes.append(f"After a penalty of {number(percent)}%, it counts as {final}{so_far}.")
    elif percent:
        notes.append(f"The penalty is {number(percent)}% of the score.")
    return notes
