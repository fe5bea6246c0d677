"""The recorded school, with two things that the old release could also have left in it."""

import json
from contextlib import closing

import flask_migrate
import pytest

from app.hosting.migrations import migration_app, upgrade
from tests.support.site import Site
from tests.upgrade.upgraded import fixture


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with closing(Site(tmp_path_factory.mktemp("site"), migrate=False)) as site:
        with migration_app(site.runtime).app_context():
            flask_migrate.upgrade(revision="0001")
        with site.runtime.database.writer.begin() as connection:
            connection.connection.driver_connection.executescript(fixture("sqlite/rows.sql"))
        # Nobody has these ids: the learners at the cursors were erased.
        for id in ("flawed", "other_class"):
            site.sql(
                "UPDATE ops_workflow_context SET context_json = replace(context_json, :id, :gone)",
                id=id,
                gone=f"{id}_erased",
            )
        site.sql("UPDATE cur_knowledge_packages SET skill_id = 'counting' WHERE id = 'in_review'")
        upgrade(site.runtime)
        yield site


def test_a_cursor_at_an_erased_learner_moves_to_the_user_before(site):
    contexts = site.sql("SELECT context_json FROM ops_workflow_context ORDER BY workflow_id")
    cursors = [json.loads(context)["after"] for (context,) in contexts]
    assert cursors == ["other_class", None, ["flawed"], ["flawed"]]


def test_a_waiting_run_knows_the_skill_that_its_package_has_left(site):
    skills = site.sql("SELECT knowledge_package_id, skill_id FROM cf_productions")
    assert dict(skills) == {"published": "fractions", "in_review": "division"}
