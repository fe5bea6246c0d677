from dataclasses import dataclass


@dataclass(frozen=True)
class WebSettings:
    # The origins whose pages may call the API, such as https://learn.example.org.
    cors_origins: tuple[str, ...] = ()
    # How many reverse proxies stand in front, whose X-Forwarded-* headers can be believed.
    trusted_proxies: int = 0
    # Through the API and the console together. 0 lifts the limit.
    student_writes_per_minute: int = 60


SECTIONS = (WebSettings,)
