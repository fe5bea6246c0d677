import dataclasses
import re

from app.core.features import setting_sections
from app.core.settings import Settings
from tests.support.site import ROOT

PER_ROLE = re.compile(r"llm_(generator|critic|evolver)_")


def test_the_manual_lists_every_setting_once_with_its_default():
    rows = re.findall(r"^\| `(\w+)` \|(.*?)\|", (ROOT / "docs/settings.md").read_text(), re.M)[4:]
    documented = Settings({f"QUIZLOOP_{name}": default.strip() for name, default in rows})
    names = [field.name for section in setting_sections() for field in dataclasses.fields(section)]
    assert sorted(name.lower() for name, _ in rows) == sorted(
        n for n in names if not PER_ROLE.match(n)
    )
    for section in setting_sections():
        assert documented.of(section) == section()
