"""Checks a school's database for lost or doubled work."""

from sqlalchemy import select

from app.core.collections import chunked
from app.learners.mastery import replay
from app.learners.models import SkillStates
from app.learners.store import load_learners


def assert_processed_once(school, submissions, questions):
    assert_counted_once(school, submissions, submissions * questions)
    assert_equal_to_a_replay(school, submissions * questions)


def assert_counted_once(school, submissions, answers):
    post_quiz = "workflow_type = 'evidence_processing'"
    steps = "workflow_id LIKE 'wf_post_quiz%'"
    counts = {
        "submissions": school.count("lrn_submissions"),
        "completed": school.count("ops_workflows", f"{post_quiz} AND status = 'completed'"),
        "steps": school.count("ops_workflow_steps", steps) / 5,
        "recommendations": school.count("rec_recommendations", "submission_id IS NOT NULL"),
    }
    assert counts == dict.fromkeys(counts, submissions), f"Not {submissions} of each: {counts}"
    assert school.count("evd_evidence") == answers, "The evidence is not one row for each answer."


def assert_equal_to_a_replay(school, answers):
    """Checks that a replay changes no learner's state, and that the states count every answer."""
    with school.reading() as db:
        keys = [
            tuple(key) for key in db.execute(select(SkillStates.student_id, SkillStates.course_id))
        ]
    counted = 0
    for some in chunked(keys, 200):
        with school.writing() as db:
            live = load_learners(db, some)
            replay(db, dict.fromkeys(some, ""))
            assert load_learners(db, some) == live, "A replay gives another state."
            db.rollback()
        counted += sum(s.evidence_count for one in live.values() for s in one.state.skills.values())
    assert counted == answers
