"""The cookie that ties a launch to the browser that started it.

It is set as an ordinary and as a partitioned cookie. The one that comes back shows which kind
works in this window. Each launch has its own, since a page of an LMS may hold several frames.
"""

from flask import Response, request

from app.console.frames import ORDINARY_COOKIE, PARTITIONED_COOKIE
from app.features.lti.logins import LIFETIME, Login

NONCE_DIGITS = 16


def bind(response: Response, login: Login, secret: str) -> None:
    _set(response, login, secret, LIFETIME.seconds)


def release(response: Response, login: Login) -> None:
    _set(response, login, "", 0)


def has_ordinary_cookie(login: Login) -> bool:
    return login.has_secret(request.cookies.get(_name(login), ""))


def has_any_cookie(login: Login) -> bool:
    partitioned = request.cookies.get(f"{_name(login)}_framed", "")
    return has_ordinary_cookie(login) or login.has_secret(partitioned)


def _set(response: Response, login: Login, value: str, seconds: int) -> None:
    name, path = _name(login), f"{request.script_root}/lti"
    ordinary = ORDINARY_COOKIE | {"secure": request.is_secure}
    for cookie, options in ((name, ordinary), (f"{name}_framed", PARTITIONED_COOKIE)):
        response.set_cookie(cookie, value, seconds, path=path, httponly=True, **options)


def _name(login: Login) -> str:
    return f"lti_{login.nonce[:NONCE_DIGITS]}"
