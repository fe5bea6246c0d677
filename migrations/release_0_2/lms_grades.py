"""Changes to the score that counts are announced, and go back to the LMS."""

from migrations.release_0_2.schema import (
    DOCUMENT,
    INTEGER,
    ORGANIZATION,
    TIME,
    create_table,
    erased_with_user,
    index,
    optional,
    refers_by_id,
    required,
)


def upgrade() -> None:
    create_table(
        "lrn_announced_scores",
        required("student_id"),
        required("quiz_id"),
        optional("score", DOCUMENT),
        required("sequence", INTEGER),
        required("checked_at", TIME),
        erased_with_user("student_id"),
        key=["student_id", "quiz_id", ORGANIZATION],
    )
    create_table(
        "lti_gradebooks",
        required("id"),
        optional("lease_token"),
        required("free_at", TIME),
        required("rounds_down", INTEGER),
        refers_by_id("id", "lti_platforms", "CASCADE"),
        key=["id"],
    )
    _create_passbacks()


def _create_passbacks() -> None:
    create_table(
        "lti_passbacks",
        required("link_id"),
        required("subject"),
        required("student_id"),
        required("gradebook_id"),
        required("line_item_url"),
        required("grade", DOCUMENT),
        required("status"),
        required("refusals", INTEGER),
        optional("error"),
        required("scheduled_at", TIME),
        required("due_at", TIME),
        optional("stamped_at", TIME),
        optional("sent_at", TIME),
        optional("known_submitted_at", TIME),
        refers_by_id("link_id", "lti_resource_links", "CASCADE"),
        erased_with_user("student_id"),
        key=["link_id", "subject"],
    )
    index("lti_passbacks", "student_id")
    index(
        "lti_passbacks",
        "gradebook_id",
        "due_at",
        name="ix_lti_passbacks_waiting",
        where="status = 'waiting'",
    )
