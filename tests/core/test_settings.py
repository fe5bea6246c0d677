import dataclasses
import re

import pytest

from app.core.features import check_settings, setting_sections
from app.core.settings import BadSetting, Settings
from tests.support.site import ROOT

PER_ROLE = re.compile(r"llm_(generator|critic|evolver)_")


def test_the_manual_lists_every_setting_once_with_its_default():
    rows = re.findall(r"`([A-Z_]+)=([^`]*)`", (ROOT / "docs/settings.md").read_text())
    documented = Settings({f"QUIZLOOP_{name}": default for name, default in rows})
    names = [field.name for section in setting_sections() for field in dataclasses.fields(section)]
    assert sorted(name.lower() for name, _ in rows) == sorted(
        n for n in names if not PER_ROLE.match(n)
    )
    for section in setting_sections():
        assert documented.of(section) == section()


@pytest.mark.parametrize("name", ["QUIZLOOP_COHORT_SIZE", "QUIZLOOP_JOB_THREADS"])
def test_a_size_that_would_stop_all_work_is_refused_by_name(name):
    check_settings(Settings({name: "1"}))
    with pytest.raises(BadSetting, match=name):
        check_settings(Settings({name: "0"}))


@pytest.mark.parametrize(
    "url", ["localhost:6379", "amqp://host", "redis://host/one", "redis://:secret@host:port"]
)
def test_an_address_that_is_not_one_of_redis_is_refused_and_not_repeated(url):
    with pytest.raises(BadSetting, match="REDIS_URL") as refusal:
        _ = Settings({"REDIS_URL": url}).redis_url
    assert url not in str(refusal.value)


@pytest.mark.parametrize("name", ["QUIZLOOP_MASTERY_THRESHOLD", "QUIZLOOP_MIN_SAFETY_SCORE"])
def test_a_share_that_is_given_in_per_cent_is_refused_by_name(name):
    check_settings(Settings({name: "0.7"}))
    with pytest.raises(BadSetting, match=name):
        check_settings(Settings({name: "70"}))


def test_a_data_folder_that_cannot_be_made_is_named(tmp_path):
    (file := tmp_path / "file").touch()
    with pytest.raises(BadSetting, match="QUIZLOOP_DATA_DIR"):
        _ = Settings({"QUIZLOOP_DATA_DIR": str(file)}).data_dir
