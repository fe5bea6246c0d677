from sqlalchemy.orm import Mapped, mapped_column

from app.core.tables import TenantKeyedRow, refers


class ImportedQuestion(TenantKeyedRow):
    """What a file last said of a question. While it says the same, edits made here stand."""

    __tablename__ = "lrn_imported_questions"
    __table_args__ = (refers("question_id", "lrn_questions", cascade=True),)

    question_id: Mapped[str] = mapped_column(primary_key=True)
    digest: Mapped[str]
