"""The tool's own addresses, and the origins of others."""

import re
from dataclasses import dataclass
from urllib.parse import urlencode, urlsplit

import httpx2

# Strict, because an origin goes into a Content-Security-Policy header as it is.
WEB_ADDRESS = re.compile(
    r"(https?)://([a-z0-9._-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?(?:[/?#][!-~]*)?",
    re.IGNORECASE | re.ASCII,
)
DEFAULT_PORTS = {"http": ":80", "https": ":443"}
HIGHEST_PORT = 65535


@dataclass(frozen=True)
class ToolAddresses:
    """What an LMS needs to know about the tool."""

    login_url: str
    launch_url: str
    jwks_url: str
    domain: str

    @classmethod
    def at(cls, site_url: str) -> "ToolAddresses":
        base = f"{site_url.rstrip('/')}/lti"
        # Moodle compares the domain with the launch URL's, with its port and without "www.".
        domain = urlsplit(site_url).netloc.removeprefix("www.")
        return cls(f"{base}/login", f"{base}/launch", f"{base}/jwks", domain)


def origin_of(url: str) -> str | None:
    """Such as `https://lms.example:8443`, or None for anything but an http or https URL."""
    if not (match := WEB_ADDRESS.fullmatch(url)) or not _can_be_called(url):
        return None
    scheme, host, port = (part.lower() for part in match.groups(""))
    return f"{scheme}://{host}{'' if port == DEFAULT_PORTS[scheme] else port}"


def _can_be_called(url: str) -> bool:
    try:
        return (httpx2.URL(url).port or 0) <= HIGHEST_PORT
    except (httpx2.InvalidURL, UnicodeError):
        return False


def with_query(url: str, values: dict[str, str]) -> str:
    parts = urlsplit(url)
    return parts._replace(query="&".join(filter(None, [parts.query, urlencode(values)]))).geturl()
