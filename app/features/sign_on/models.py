from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKeyConstraint, Index
from sqlalchemy.orm import Mapped, mapped_column

from app.core.clock import now
from app.core.tables import Document, TenantKeyedRow, refers


class MatchBy(StrEnum):
    """The field of a user by which their first sign-in finds them."""

    EMAIL = "email"
    EXTERNAL_ID = "external_id"


@dataclass(frozen=True)
class Discovery:
    """What is used of a provider's discovery document."""

    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str
    userinfo_endpoint: str | None = None
    end_session_endpoint: str | None = None
    token_endpoint_auth_methods_supported: tuple[str, ...] = ("client_secret_basic",)


class Provider(TenantKeyedRow):
    """An organisation has at most one."""

    __tablename__ = "iam_sign_on_providers"
    __table_args__ = (ForeignKeyConstraint(["organization_id"], ["iam_organizations.id"]),)

    name: Mapped[str]
    discovery: Mapped[Discovery] = mapped_column(Document(Discovery))
    client_id: Mapped[str]
    client_secret: Mapped[str]
    hosted_domains: Mapped[list[str]]
    match_by: Mapped[str]
    enabled: Mapped[bool]

    @property
    def issuer(self) -> str:
        return self.discovery.issuer


class LinkedAccount(TenantKeyedRow):
    """The account at a provider that a user first signed in with. No other can sign in as them."""

    __tablename__ = "iam_linked_accounts"
    __table_args__ = (
        refers("user_id", "iam_users", cascade=True),
        Index(None, "subject", "issuer", "organization_id", unique=True),
    )

    user_id: Mapped[str] = mapped_column(primary_key=True)
    issuer: Mapped[str]
    subject: Mapped[str]
    # The address that it was matched by.
    email: Mapped[str | None]
    # Whether a teacher's roster had given that address.
    email_from_teacher: Mapped[bool] = mapped_column(default=False)
    # When its holder last gave the user's password.
    confirmed_at: Mapped[datetime | None]
    created_at: Mapped[datetime] = mapped_column(default=now)


class PendingSignIn(TenantKeyedRow):
    """A browser that was sent to the provider. The row is deleted when it comes back."""

    __tablename__ = "iam_pending_sign_ins"

    state: Mapped[str] = mapped_column(primary_key=True)
    browser: Mapped[str]
    nonce: Mapped[str]
    code_verifier: Mapped[str]
    expires_at: Mapped[datetime] = mapped_column(index=True)
