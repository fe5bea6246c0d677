from dataclasses import dataclass


@dataclass(frozen=True)
class WebSettings:
    # The origins whose pages may call the API, such as https://learn.example.org.
    cors_origins: tuple[str, ...] = ()
    # How many reverse proxies stand in front, whose X-Forwarded-* headers can be believed.
    trusted_proxies: int = 0


SECTIONS = (WebSettings,)
