"""The kinds of thing that a message can name, so that the name is translated too."""

from engines.messages import Message

NOUNS: dict[str, Message] = {
    noun: noun
    for noun in (
        Message("noun_activity", "activity"),
        Message("noun_attempt", "attempt"),
        Message("noun_class", "class"),
        Message("noun_course", "course"),
        Message("noun_course_for_the_learner", "course for the learner"),
        Message("noun_delivery", "delivery"),
        Message("noun_draft", "draft"),
        Message("noun_image", "image"),
        Message("noun_import", "import"),
        Message("noun_indicator", "indicator"),
        Message("noun_knowledge_package", "knowledge package"),
        Message("noun_launch", "launch"),
        Message("noun_learner", "learner"),
        Message("noun_lms", "LMS"),
        Message("noun_lms_course", "LMS course"),
        Message("noun_organisation", "organisation"),
        Message("noun_package_version", "package version"),
        Message("noun_practice_session", "practice session"),
        Message("noun_production_run", "production run"),
        Message("noun_quality_review", "quality review"),
        Message("noun_question", "question"),
        Message("noun_quiz", "quiz"),
        Message("noun_regrade", "regrade"),
        Message("noun_report", "report"),
        Message("noun_skill", "skill"),
        Message("noun_step", "step"),
        Message("noun_student", "student"),
        Message("noun_submission", "submission"),
        Message("noun_teacher", "teacher"),
        Message("noun_template", "template"),
        Message("noun_token", "token"),
        Message("noun_trial", "trial"),
        Message("noun_user", "user"),
        Message("noun_webhook", "webhook"),
        Message("noun_workflow", "workflow"),
    )
}
