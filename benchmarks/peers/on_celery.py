"""Celery used in the usual way: one chain of five tasks for each submission."""

import os

from celery import Celery, chain
from flask import Flask, request

from benchmarks.peers import work

celery = Celery(broker=os.environ["PEER_REDIS"])
celery.conf.update(task_acks_late=True, task_ignore_result=True, worker_hijack_root_logger=False)
web = Flask(__name__)


@celery.task(autoretry_for=(Exception,), retry_backoff=2, max_retries=3)
def step(subs, index):
    with work.transaction() as db:
        work.STEPS[index](db, subs)
        work.checkpoint(db, subs, index)
    return subs


@web.post("/submit")
def submit():
    with work.transaction() as db:
        sub = work.accept(db, request.json)
        db.execute("insert into workflows(id) values (%s)", (sub,))
    chain(step.s([sub], 0), *(step.s(i) for i in range(1, 5))).apply_async()
    return {"id": sub}, 202
