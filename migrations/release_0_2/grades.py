"""A submission's grades become one document in its own row, in place of a row for each answer."""

from alembic import op

from migrations.release_0_2.schema import DOCUMENT, add_columns, required

# Both leave out what is null. SQLite's `quote` keeps every digit of a number; its JSON would not.
DOCUMENTS = {
    "postgresql": """json_strip_nulls(
        json_object_agg(question_id, json_build_object('score', score, 'feedback', feedback))
    )::text""",
    "sqlite": """json_group_object(question_id, json_patch(
        '{}', json_object('score', json(lower(quote(score))), 'feedback', feedback)
    ))""",
}
GATHER = """
    UPDATE lrn_submissions SET grades = gathered.grades
    FROM (
        SELECT submission_id, {document} AS grades
        FROM lrn_submission_answers GROUP BY submission_id
    ) AS gathered
    WHERE lrn_submissions.id = gathered.submission_id
"""


def upgrade() -> None:
    add_columns("lrn_submissions", required("grades", DOCUMENT, fill="{}"))
    op.execute(GATHER.format(document=DOCUMENTS[op.get_bind().dialect.name]))
    op.drop_table("lrn_submission_answers")
