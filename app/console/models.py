from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from app.core.tables import Base


class LoginTry(Base):
    """A password that was wrong, or is being checked. It belongs to no organisation yet.

    The login and the address are keyed digests: people type passwords into the wrong box.
    A wrong try has a second row, whose `login` stands for the password.
    """

    __tablename__ = "iam_login_tries"

    id: Mapped[str] = mapped_column(primary_key=True)
    login: Mapped[str] = mapped_column(index=True)
    address: Mapped[str]
    tried_at: Mapped[datetime] = mapped_column(index=True)
