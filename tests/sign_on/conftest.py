from contextlib import closing

import pytest

from tests.support.identity_provider import IdentityProvider


@pytest.fixture
def provider():
    with closing(IdentityProvider()) as provider:
        yield provider
