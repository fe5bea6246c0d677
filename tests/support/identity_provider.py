"""A small OpenID provider on loopback, which a test can tell to answer wrongly."""

import secrets
import threading
import time
from urllib.parse import parse_qsl, urlencode, urlsplit

from authlib.oauth2.rfc7636 import create_s256_code_challenge
from flask import Flask, request
from joserfc import jws, jwt
from joserfc.jwk import ECKey
from werkzeug.serving import make_server

CLIENT_ID, CLIENT_SECRET = "quizloop", "the-client-secret"


def new_key():
    return ECKey.generate_key("P-256", auto_kid=True)


class IdentityProvider:
    def __init__(self):
        self.key, self.key_fetches, self.grants, self.userinfo = new_key(), 0, {}, {}
        # Replace the key set, and entries of the discovery document.
        self.key_set, self.metadata = None, {}
        app = Flask(__name__)
        app.get("/.well-known/openid-configuration")(self._discovery)
        app.get("/keys")(self._keys)
        app.post("/token")(self._token)
        app.get("/userinfo")(self._userinfo)
        self._server = make_server("127.0.0.1", 0, app, threaded=True)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        # Keys are cached by their address, and an earlier test may have had the same port.
        self.keys_url = f"{self.url}/keys?server={secrets.token_hex(4)}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def sign(self, key=None, header=None, **claims):
        """A valid token, apart from what is given. None leaves a claim out."""
        key, at = key or self.key, int(time.time())
        usual = {"iss": self.url, "aud": CLIENT_ID, "sub": "someone", "iat": at, "exp": at + 300}
        claims = {name: value for name, value in (usual | claims).items() if value is not None}
        header = header or {"alg": "ES256", "kid": key.kid}
        registry = jws.JWSRegistry(algorithms=[header["alg"]], strict_check_header=False)
        return jwt.encode(header, claims, key, registry=registry)

    def approve(self, authorization_url, **claims):
        """Signs someone in. Returns the address that their browser is sent back to."""
        asked, code = dict(parse_qsl(urlsplit(authorization_url).query)), secrets.token_hex()
        self.grants[code] = asked, self.sign(**{"nonce": asked["nonce"]} | claims)
        return f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def _discovery(self):
        return {
            "issuer": self.url,
            "authorization_endpoint": f"{self.url}/authorize",
            "token_endpoint": f"{self.url}/token",
            "userinfo_endpoint": f"{self.url}/userinfo",
            "jwks_uri": self.keys_url,
        } | self.metadata

    def _keys(self):
        self.key_fetches += 1
        return self.key_set or {"keys": [self.key.as_dict(private=False)]}

    def _token(self):
        """A code works more than once, so that only quizloop can refuse a replay."""
        form, basic = request.form, request.authorization
        client = (form.get("client_id"), form.get("client_secret"))
        if self.metadata.get("token_endpoint_auth_methods_supported") != ["client_secret_post"]:
            client = basic and (basic.username, basic.password)
        if client != (CLIENT_ID, CLIENT_SECRET):
            return {"error": "invalid_client"}, 401
        asked, id_token = self.grants[form["code"]]
        proof = create_s256_code_challenge(form["code_verifier"]), form["redirect_uri"]
        if proof != (asked["code_challenge"], asked["redirect_uri"]):
            return {"error": "invalid_grant"}, 400
        return {"id_token": id_token, "access_token": "access", "token_type": "Bearer"}

    def _userinfo(self):
        return self.userinfo if request.authorization.token == "access" else ({}, 401)


def fields_for(provider, **changes):
    client = {"client_id": CLIENT_ID, "client_secret": CLIENT_SECRET}
    return {"name": "School ID", "issuer": provider.url, **client, **changes}
