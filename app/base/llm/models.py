from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from app.core.clock import now
from app.core.tables import TenantKeyedRow, TenantRow


class LlmCall(TenantRow):
    """What one call to a model cost. Neither its prompt nor its reply is kept."""

    __tablename__ = "ops_llm_calls"

    id: Mapped[str] = mapped_column(primary_key=True)
    workflow_id: Mapped[str] = mapped_column(index=True)
    role: Mapped[str]
    prompt: Mapped[str]
    model: Mapped[str]
    # "ok", or the kind of fault.
    outcome: Mapped[str]
    prompt_tokens: Mapped[int | None]
    completion_tokens: Mapped[int | None]
    seconds: Mapped[float]
    created_at: Mapped[datetime] = mapped_column(default=now)


class LlmLimit(TenantKeyedRow):
    """The daily limit on calls that an organisation's admin has set."""

    __tablename__ = "ops_llm_limits"

    daily_limit: Mapped[int | None]


class LlmDay(TenantKeyedRow):
    """How many calls an organisation has begun in one day."""

    __tablename__ = "ops_llm_days"

    # Midnight in UTC.
    day: Mapped[datetime] = mapped_column(primary_key=True)
    calls: Mapped[int]
