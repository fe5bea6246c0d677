import shutil
import ssl

import pytest

from app.base.outgoing import calls
from app.base.outgoing.settings import OutgoingSettings
from app.base.webhooks import sending
from app.base.webhooks.models import Delivery, Endpoint
from app.core.clock import now
from tests.support.servers import self_signed


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_the_checked_address_is_called_and_must_hold_the_names_certificate(
    new_receiver, monkeypatch, tmp_path
):
    self_signed(tmp_path, "DNS:lms.test")
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    receiver = new_receiver(tls=tls)
    trusted = ssl.create_default_context(cafile=tmp_path / "cert")
    monkeypatch.setattr(calls, "_certificates", lambda: trusted)
    # Stands in for the look-up, so that every call goes to the receiver on loopback.
    monkeypatch.setattr(calls, "address_to_call", lambda *_: "127.0.0.1")

    def call(name):
        endpoint = Endpoint(url=f"https://{name}:{receiver.server_port}/", secret="whsec_c2VjcmV0")
        delivery = Delivery(id="msg_1", event="webhook.ping", data={}, created_at=now())
        return sending.send(endpoint, [delivery], OutgoingSettings())[0]

    assert "CERTIFICATE_VERIFY_FAILED" in call("other.test").error
    assert call("lms.test") == sending.CallOutcome(200)
    assert [headers["Host"] for headers, _ in receiver.calls] == [
        f"lms.test:{receiver.server_port}"
    ]
