import json
import subprocess

import pytest

from tests.support.courses import ladder, picks
from tests.support.servers import free_port
from tests.support.site import QUIZLOOP


def test_the_migrations_make_the_schema_that_the_models_describe(new_site, database):
    site = new_site(database)
    site.cli("db", "check")
    site.sql("ALTER TABLE iam_users ADD COLUMN drift INTEGER")
    assert site.cli("db", "check", check=False).returncode


def test_the_demo_shows_a_score_a_root_gap_and_advice_and_leaves_the_real_database_alone(new_site):
    site = new_site()
    shown = site.cli("demo", "--once", "--port", 0).stdout
    for line in ("1 / 2", "Fractions: 0.", "Root gap        Division", "go over Division", "curl "):
        assert line in shown
    assert site.sql("SELECT id FROM iam_organizations") == []
    assert set(site.folder.glob("*")) == {site.log, *site.folder.glob("quizloop.db*")}


@pytest.mark.parametrize("role", ["web", "worker", "beat", "flower"])
def test_a_scaled_role_refuses_to_start_without_redis(sqlite_site, role):
    refused = sqlite_site.cli(role, check=False, timeout=60)
    assert (refused.returncode, "REDIS_URL" in refused.stderr) == (1, True)


def test_a_setting_that_cannot_be_read_is_named(sqlite_site, tmp_path):
    (tmp_path / ".env").write_text("QUIZLOOP_LEASE_SECONDS=soon\n")
    command = [*QUIZLOOP, "org", "list"]
    done = subprocess.run(
        command, env=sqlite_site.env, cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stderr.startswith("Error: QUIZLOOP_LEASE_SECONDS cannot be read")


def test_an_operator_can_find_read_and_cancel_a_workflow(new_site):
    site = new_site()
    school = site.new_school(in_process=True)
    _, [student] = school.open_class(ladder())
    id = student.hand_in("quiz0", picks(0, "a"))["workflow_id"]
    listed = json.loads(site.cli("workflows", "list", "--status", "pending").stdout)
    assert [workflow["id"] for workflow in listed["items"]] == [id]
    site.cli("workflows", "cancel", id)
    assert "Cancelled by Operator." in site.cli("workflows", "logs", id).stdout
    assert "is cancelled" in site.cli("workflows", "resume", id, check=False).stderr


def test_a_database_from_a_newer_release_is_refused_as_such(new_site):
    site = new_site()
    site.sql("UPDATE alembic_version SET version_num = '9999'")
    assert "A newer release" in site.cli("serve", "--port", 0, check=False, timeout=60).stderr


def test_a_move_into_a_database_that_is_down_blames_that_one(new_site):
    url = f"postgresql://127.0.0.1:{free_port()}/quizloop"
    assert "The database to move into" in new_site().cli("db", "move", url, check=False).stderr
