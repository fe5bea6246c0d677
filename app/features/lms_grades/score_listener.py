from sqlalchemy import select

from app.attempts.scores.changes import Listener
from app.features.lms_grades.outbox import enqueue
from app.features.lti.models import Platform

# From the registration on, and not from the first activity: a score that is being graded while
# its activity is first opened would otherwise be missed.
LISTENER = Listener(select(Platform.id).exists(), enqueue)
