from flask import Flask


def install(web: Flask) -> None:
    @web.get("/healthz")
    def healthz() -> dict[str, str]:
        return {"status": "ok"}
