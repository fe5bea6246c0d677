from sqlalchemy.orm import Mapped, mapped_column

from app.core.tables import TenantKeyedRow, refers


class SplitActivity(TenantKeyedRow):
    """An activity that only one half of the learners get, for as long as its trial runs."""

    __tablename__ = "cf_split_activities"
    __table_args__ = (refers("activity_id", "cf_learning_activities"),)

    activity_id: Mapped[str] = mapped_column(primary_key=True)
    course_id: Mapped[str] = mapped_column(index=True)
    trial_id: Mapped[str]
    half: Mapped[str]
    # The quiz that goes with it, if that was drafted too. A teacher's own quiz stays open to all.
    quiz_id: Mapped[str | None]
