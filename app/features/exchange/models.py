from sqlalchemy.orm import Mapped, mapped_column

from app.core.tables import TenantKeyedRow, refers


class ImportedQuestion(TenantKeyedRow):
    """A digest of a question as last imported. Until the file changes it, local edits are kept."""

    __tablename__ = "lrn_imported_questions"
    __table_args__ = (refers("question_id", "lrn_questions", cascade=True),)

    question_id: Mapped[str] = mapped_column(primary_key=True)
    digest: Mapped[str]
