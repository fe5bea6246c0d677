"""Terms, their marks, and report cards."""

import sqlalchemy as sa

from migrations.release_0_2.schema import (
    BOOLEAN,
    DOCUMENT,
    ORGANIZATION,
    TIME,
    create_table,
    erased_with_user,
    index,
    optional,
    refers,
    required,
)


def upgrade() -> None:
    _create_terms_and_columns()
    _create_entries_and_cards()


def _create_terms_and_columns() -> None:
    create_table(
        "lrn_terms",
        required("class_id"),
        required("id"),
        required("name"),
        optional("starts_on", sa.Date()),
        required("scale"),
        required("categories", DOCUMENT),
        required("missing_is_zero", BOOLEAN),
        refers("class_id", "lrn_classes"),
        key=["class_id", "id", ORGANIZATION],
    )
    create_table(
        "lrn_mark_columns",
        required("class_id"),
        required("id"),
        optional("title"),
        optional("term_id"),
        optional("category_id"),
        optional("out_of", sa.Double()),
        required("counts", BOOLEAN),
        refers("class_id", "lrn_classes"),
        _refers_in_class("term_id", "lrn_terms"),
        key=["class_id", "id", ORGANIZATION],
    )


def _create_entries_and_cards() -> None:
    create_table(
        "lrn_mark_entries",
        required("student_id"),
        required("class_id"),
        required("column_id"),
        required("value"),
        _refers_in_class("column_id", "lrn_mark_columns", "CASCADE"),
        erased_with_user("student_id"),
        key=["student_id", "class_id", "column_id", ORGANIZATION],
    )
    index("lrn_mark_entries", "class_id", "column_id")
    create_table(
        "lrn_report_cards",
        required("student_id"),
        required("class_id"),
        required("term_id"),
        required("made_at", TIME),
        required("card", DOCUMENT),
        erased_with_user("student_id"),
        _refers_in_class("term_id", "lrn_terms", "CASCADE"),
        key=["student_id", "class_id", "term_id", ORGANIZATION],
    )
    index("lrn_report_cards", "class_id", "term_id")
    index("lrn_report_cards", "made_at")


def _refers_in_class(
    column: str, target: str, ondelete: str | None = None
) -> sa.ForeignKeyConstraint:
    """A foreign key to a table whose ids are unique only in their class."""
    return sa.ForeignKeyConstraint(
        [column, "class_id", ORGANIZATION],
        [f"{target}.id", f"{target}.class_id", f"{target}.{ORGANIZATION}"],
        ondelete=ondelete,
    )
