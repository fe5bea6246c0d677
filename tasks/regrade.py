"""The regrade's tasks. The second runs again for each piece."""

from tasks.declare import step_task

find = step_task("regrade.find", retries=3, backoff=2, timeout=60)
rescore = step_task("regrade.rescore", retries=3, backoff=2, timeout=60)
