from datetime import datetime
from typing import NamedTuple

from sqlalchemy.orm import Mapped, mapped_column

from app.core.tables import Base, Document


class Count(NamedTuple):
    organization_id: str
    counter: str
    labels: tuple[str, ...]
    value: int


class CounterTotals(Base):
    """One row for the whole installation: what had been counted by `through`."""

    __tablename__ = "ops_tallies"

    id: Mapped[str] = mapped_column(primary_key=True)
    through: Mapped[datetime]
    counts: Mapped[list[Count]] = mapped_column(Document(list[Count]))
