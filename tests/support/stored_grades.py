"""Reads every stored grade, before or after the upgrade."""

import json

OLD_TABLE = "lrn_submission_answers"


def old_grades(site):
    """Each is a submission's id, a question's id, the score and the feedback."""
    return map(
        tuple, site.sql(f"SELECT submission_id, question_id, score, feedback FROM {OLD_TABLE}")
    )


def new_grades(site):
    for id, grades in site.sql("SELECT id, grades FROM lrn_submissions"):
        for question_id, grade in json.loads(grades).items():
            score = float(grade["score"]) if "score" in grade else None
            yield id, question_id, score, grade.get("feedback")
