"""Gathers a learner's situation, asks the engine for the next step, and stores that."""

from typing import Any

from sqlalchemy import bindparam, select

from app.core.clock import new_id
from app.core.prepared import Prepared
from app.courses.quizzes.papers import load_paper, store_papers
from app.features.practice.models import OF_LEARNER, PracticeSession, PracticeStep
from app.features.practice.offers import offers
from app.features.practice.practising import Practising
from app.features.practice.referrals import refer, with_referrals
from app.features.practice.values import new_seed, used_up
from app.learners.courses import course_models
from app.learners.steering import steering
from app.learners.store import NO_QUIZ, Learner, load_learner
from engines.learner import GradedAttempt, apply_attempt
from engines.mastery import MasteryRules
from engines.practice import (
    PracticeRules,
    Situation,
    StepType,
    Turn,
    learning_step,
    placement_step,
)
from engines.recommendation import RecommendationRules

# The engine sees this many of a session's steps, so that a very long session is no slower.
STEPS_RECALLED = 200

TURNS = Prepared(
    select(PracticeStep.skill_id, PracticeStep.type, PracticeStep.answered)
    .filter_by(session_id=bindparam("session"))
    .order_by(PracticeStep.number.desc())
    .limit(STEPS_RECALLED)
)
UNAPPLIED = Prepared(
    select(PracticeStep.finished_at, PracticeStep.answered)
    .filter_by(**OF_LEARNER)
    .where(PracticeStep.submission_id > bindparam("after"))
    .order_by(PracticeStep.submission_id)
)


def add_step(who: Practising, session: PracticeSession, last: PracticeStep | None) -> PracticeStep:
    """Add the step that follows `last`, which is finished. The student must be locked."""
    situation = with_referrals(who.db, who.key, _situation(who, session))
    chosen = (learning_step if session.teaches else placement_step)(situation)
    step = PracticeStep(
        id=new_id("step", who.at),
        session_id=session.id,
        number=last.number + 1 if last else 1,
        student_id=session.student_id,
        course_id=session.course_id,
        type=chosen.type.value,
        skill_id=chosen.skill_id,
        reason=chosen.reason,
        progress=max(chosen.progress, last.progress if last else 0),
        created_at=who.at,
        activity_id=chosen.activity_id,
        after_lesson=chosen.after_lesson,
        hints_opened=0,
        **(_question(who, chosen.question_id) if chosen.question_id else {}),
    )
    who.db.add(step)
    if chosen.type is StepType.ASK_TEACHER:
        refer(who.db, who.key, chosen, situation)
    return step


def _situation(who: Practising, session: PracticeSession) -> Situation:
    db, syllabus, course_id = who.db, who.syllabus, session.course_id
    learner, preferences = _up_to_date(who), db.settings.of(RecommendationRules)
    return Situation(
        library=syllabus.library_for(who.student_id),
        bank=offers(db, course_id, who.classes[0].course_revision, who.at),
        state=learner.with_carried(syllabus.graph, db.settings.of(MasteryRules)),
        turns=_turns(who, session),
        now=who.at.timestamp(),
        met=who.met,
        used_up=used_up(who),
        lessons=learner.lessons,
        # A goal may be retired during the session.
        goal=session.goal if session.goal in syllabus.skill_names else None,
        steering=steering(syllabus, who.student_id, who.classes, who.at, preferences),
        rules=db.settings.of(MasteryRules),
        limits=db.settings.of(PracticeRules),
    )


def _up_to_date(who: Practising) -> Learner:
    """The learner as they will be once their answers have been through the five steps.

    So a step never waits for a worker. This copy is not saved.
    """
    db, course_id = who.db, who.syllabus.course_id
    learner, rules = load_learner(db, who.key), db.settings.of(MasteryRules)
    calibration = course_models(db, [course_id])[course_id].calibration
    unapplied = db.run(
        UNAPPLIED, student=who.student_id, course=course_id, after=learner.last_submission_id
    )
    for at, answered in unapplied:
        attempt = GradedAttempt(NO_QUIZ, at.timestamp(), [answered.evidence])
        apply_attempt(learner.state, attempt, calibration, rules)
    return learner


def _turns(who: Practising, session: PracticeSession) -> list[Turn]:
    return [
        Turn(skill_id, answered.evidence.outcome if answered else None)
        for skill_id, type, answered in reversed(who.db.run(TURNS, session=session.id))
        if (answered or type == StepType.ACTIVITY) and skill_id in who.syllabus.skill_names
    ]


def _question(who: Practising, question_id: str) -> dict[str, Any]:
    store_papers(who.db, [paper := who.paper_of(question_id)])
    seed = new_seed(who.db, who.student_id, load_paper(who.db, paper.id).questions[question_id])
    return {"question_id": question_id, "paper_id": paper.id, "seed": seed}
