"""The guard as a function of numeric addresses: nothing is looked up, and nothing is called."""

import pytest

from app.base.outgoing.addresses import PrivateAddress, address_to_call
from app.base.outgoing.settings import OutgoingSettings

LOOPBACK = ["127.0.0.1", "127.1", "2130706433", "0x7f.1", "::1", "::ffff:127.0.0.1", "0.0.0.0"]
INTERNAL = ["10.0.0.1", "172.16.0.1", "192.168.0.1", "169.254.0.1", "100.64.0.1", "fd00::1"]


@pytest.mark.parametrize("host", LOOPBACK + INTERNAL)
def test_a_private_address_is_refused_however_it_is_spelt(host):
    with pytest.raises(PrivateAddress):
        address_to_call(host, OutgoingSettings())


def test_a_public_address_passes_in_its_plain_form():
    assert address_to_call("11.1", OutgoingSettings()) == "11.0.0.1"


def test_the_operator_allows_hosts_one_by_one_or_by_pattern():
    settings = OutgoingSettings(webhook_private_hosts=("10.0.0.*", "LMS.internal"))
    assert address_to_call("10.0.0.7", settings) == "10.0.0.7"
    assert address_to_call("lms.internal", settings) == "lms.internal"
    with pytest.raises(PrivateAddress):
        address_to_call("10.0.1.7", settings)
