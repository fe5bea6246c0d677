"""Checks a school's database for lost or doubled work."""

from sqlalchemy import select

from app.core.collections import chunked
from app.learners.mastery import replay
from app.learners.models import SkillStates
from app.learners.store import load_learners


def assert_processed_once(school, submissions, questions):
    post_quiz = "workflow_type = 'evidence_processing'"
    steps = "workflow_id LIKE 'wf_post_quiz%'"
    counts = {
        "submissions": school.count("lrn_submissions"),
        "completed": school.count("ops_workflows", f"{post_quiz} AND status = 'completed'"),
        "steps": school.count("ops_workflow_steps", steps) / 5,
        "evidence": school.count("evd_evidence") / questions,
        "recommendations": school.count("rec_recommendations", "submission_id IS NOT NULL"),
    }
    assert counts == dict.fromkeys(counts, submissions)
    assert_equal_to_a_replay(school, answers=submissions * questions)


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
            assert load_learners(db, some) == live
            db.rollback()
        counted += sum(s.evidence_count for one in live.values() for s in one.state.skills.values())
    assert counted == answers
