"""Batchers for students' requests. A batch holds the requests of one organisation."""

from collections.abc import Callable, Sequence
from functools import partial
from operator import attrgetter

from app.core.batcher import WRITE_PATIENCE, Batcher, Item, Result
from app.core.runtime import Runtime

Work = Callable[[Runtime, Sequence[Item]], Sequence[Result | Exception]]


def student_batcher(
    runtime: Runtime, work: Work[Item, Result], patience: float = WRITE_PATIENCE
) -> Batcher[Item, Result]:
    """Each request names its sender as `student`."""
    return Batcher(partial(work, runtime), attrgetter("student.organization_id"), patience)
