"""A lease is the right to run some workflows for a limited time."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Self

from app.base.workflows.settings import WorkflowSettings
from app.core.clock import now
from app.core.collections import grouped
from app.core.runtime import Db


@dataclass(frozen=True)
class Lease:
    """Each task passes it to the next. It is valid while the workflows' rows hold its token."""

    token: str
    # Workflow ids, by organisation.
    members: dict[str, list[str]]
    # Its one workflow may be what crashes workers, so it runs alone.
    quarantined: bool = False

    @classmethod
    def new(cls, members: Iterable[tuple[str, str]], quarantined: bool = False) -> Self:
        """Each member is an organisation's id and a workflow's id."""
        groups = grouped(members, lambda member: member[0])
        ids = {organization: [id for _, id in group] for organization, group in groups.items()}
        return cls(secrets.token_hex(8), ids, quarantined)

    @property
    def ids(self) -> list[str]:
        return [id for ids in self.members.values() for id in ids]

    def columns(self, db: Db, due_at: datetime | None = None) -> dict[str, Any]:
        """What to write to the workflows' rows to put them under this lease."""
        return {
            "lease_token": self.token,
            "lease_expires_at": lease_end(db, due_at),
            "step_started_at": None,
        }


def lease_end(db: Db, due_at: datetime | None = None) -> datetime:
    """The lease of a workflow that waits for a retry starts when that retry is due."""
    start = max(now(), due_at) if due_at else now()
    return start + timedelta(seconds=db.settings.of(WorkflowSettings).lease_seconds)
