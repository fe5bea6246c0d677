"""What `forked.py` imports once, for every role that it starts."""

import gc

from sqlalchemy.orm import configure_mappers

import app.cli.beat
import app.cli.serve
import app.cli.worker  # noqa: F401
import tasks.celery_app  # noqa: F401
import tests.support.forked  # noqa: F401
from app.core.features import feature_modules, load_models
from tests.support.quick_passwords import hash_passwords_cheaply

hash_passwords_cheaply()
load_models()
feature_modules("routes")
feature_modules("steps")
configure_mappers()
gc.freeze()
