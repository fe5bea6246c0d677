from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from app.core.tables import Base


class LoginTry(Base):
    """A password that was wrong, or is being checked. It belongs to no organisation yet.

    What was typed and the address are keyed digests: people type passwords into the wrong box.
    """

    __tablename__ = "iam_login_tries"

    id: Mapped[str] = mapped_column(primary_key=True)
    # The login. A wrong try has a second row, with a few digits of the password's digest here.
    typed: Mapped[str] = mapped_column(index=True)
    address: Mapped[str]
    tried_at: Mapped[datetime] = mapped_column(index=True)
