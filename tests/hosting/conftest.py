import pytest

from tests.support.site import Site


@pytest.fixture(autouse=True)
def roles_start_as_new_programs(monkeypatch):
    """How a role starts and stops is what these tests are about."""
    monkeypatch.setattr(Site, "forks", False)
