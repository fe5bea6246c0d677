from datetime import datetime

from sqlalchemy import ForeignKeyConstraint, Index, false, text
from sqlalchemy.orm import Mapped, mapped_column

from app.core.clock import now
from app.core.tables import Base, TenantKeyedRow, TenantRow, Tracked, refers


class Organization(Base):
    __tablename__ = "iam_organizations"

    id: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(default=now)


class User(Tracked, TenantKeyedRow):
    __tablename__ = "iam_users"
    __table_args__ = (
        ForeignKeyConstraint(["organization_id"], ["iam_organizations.id"]),
        Index("ix_iam_users_lower_id", text("lower(id)")),
        Index(None, "external_id", "organization_id", unique=True),
    )

    id: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    role: Mapped[str]
    email: Mapped[str | None] = mapped_column(index=True)
    # A teacher's roster gave the address, so it may not be the user's own.
    email_from_teacher: Mapped[bool] = mapped_column(default=False, server_default=false())
    # The user's id in another system, such as the school's own app.
    external_id: Mapped[str | None]
    locale: Mapped[str | None]
    password_hash: Mapped[str | None]
    password_set_at: Mapped[datetime | None]
    first_signed_in_at: Mapped[datetime | None]
    retired: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[datetime] = mapped_column(default=now)


class Token(TenantRow):
    """Only the secret's digest is kept. Revoking a token deletes it."""

    __tablename__ = "iam_tokens"
    __table_args__ = (refers("user_id", "iam_users", cascade=True), Index(None, "user_id"))

    id: Mapped[str] = mapped_column(primary_key=True)
    digest: Mapped[str] = mapped_column(unique=True)
    user_id: Mapped[str]
    purpose: Mapped[str]
    read_only: Mapped[bool] = mapped_column(default=False, server_default=false())
    expires_at: Mapped[datetime | None]
    created_at: Mapped[datetime] = mapped_column(default=now)
