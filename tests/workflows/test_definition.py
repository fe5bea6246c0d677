from app.base.workflows.definition import workflow_types
from app.core.settings import Settings
from tasks.celery_app import create_celery


def test_every_step_and_every_scheduled_job_names_a_registered_task():
    celery = create_celery(Settings({}))
    steps = [step.task for kind in workflow_types().values() for step in kind.steps]
    jobs = [entry["task"] for entry in celery.conf.beat_schedule.values()]
    assert len(set(steps)) == len(steps) >= 5
    assert {*steps, *jobs} <= set(celery.tasks)
