"""A course has a time zone and may be a copy. A skill may continue one of an earlier course."""

from migrations.release_0_2.schema import (
    add_columns,
    optional,
    required,
)


def upgrade() -> None:
    add_columns("cur_courses", required("time_zone", fill="UTC"), optional("copy_of"))
    add_columns("cur_skills", optional("continues"))
