def test_only_listed_origins_may_call_from_a_browser(new_site, sqlite_site):
    allowed = "https://learn.example.org"
    client = new_site(QUIZLOOP_CORS_ORIGINS=allowed).app.test_client()

    def preflight(client, origin):
        asked = {"Method": "POST", "Headers": "authorization, idempotency-key"}
        headers = {f"Access-Control-Request-{name}": value for name, value in asked.items()}
        return client.options("/api/submissions", headers={"Origin": origin, **headers}).headers

    granted = preflight(client, allowed)
    assert granted["Access-Control-Allow-Origin"] == allowed
    assert "idempotency-key" in granted["Access-Control-Allow-Headers"]
    for origin in (f"{allowed}.example.net", "https://learnxexample.org"):
        assert "Access-Control-Allow-Origin" not in preflight(client, origin)
    assert "Access-Control-Allow-Origin" not in preflight(sqlite_site.app.test_client(), allowed)
