from datetime import datetime
from typing import Any

from sqlalchemy import Index
from sqlalchemy.orm import Mapped, mapped_column

from app.core.tables import Base, Document, TenantRow, refers


class LoginTry(Base):
    """A password that was wrong, or is being checked. It belongs to no organisation yet.

    Only keyed digests are stored, because people sometimes type their password as their login.
    """

    __tablename__ = "iam_login_tries"

    id: Mapped[str] = mapped_column(primary_key=True)
    # What was tried. A wrong try has a second row, with a few digits of the password's digest.
    typed: Mapped[str] = mapped_column(index=True)
    address: Mapped[str]
    tried_at: Mapped[datetime] = mapped_column(index=True)


class FormReceipt(TenantRow):
    """The reply to a form that took effect. The key that decrypts it is only in that form."""

    __tablename__ = "iam_form_receipts"
    __table_args__ = (refers("user_id", "iam_users", cascade=True), Index(None, "user_id"))

    id: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[str]
    encrypted: Mapped[str]
    expires_at: Mapped[datetime] = mapped_column(index=True)


class UnsentForm(TenantRow):
    """What was typed in a form that was sent after its owner's session had ended."""

    __tablename__ = "iam_unsent_forms"
    __table_args__ = (refers("user_id", "iam_users", cascade=True), Index(None, "user_id"))

    id: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[str]
    page: Mapped[str]
    # A `ShownForm`.
    form: Mapped[Any] = mapped_column(Document, nullable=False)
    typed: Mapped[dict[str, Any]]
    was_shown: Mapped[bool]
    expires_at: Mapped[datetime]
