from contextlib import closing
from urllib.parse import parse_qs, urlsplit

import pytest
from joserfc.jwk import OctKey

from app.base.identity.actor import Actor
from app.base.outgoing.settings import OutgoingSettings
from app.core.errors import Invalid
from app.features.enrolment.login_links import awaiting_first_login
from app.features.sign_on import claims, provider_calls, service
from tests.console.reader import Reader
from tests.support.identity_provider import CLIENT_SECRET, IdentityProvider, fields_for

AN = {"sub": "an-at-provider", "email": "An@School.example", "email_verified": True}


def set_up(school, provider, **changes):
    """Returns the student whom `AN` matches."""
    school.admin.put("/api/sign-on", fields_for(provider, **changes))
    return school.users("student", email="an@school.example")[0]


class Browser(Reader):
    def __init__(self, school, provider):
        super().__init__(school.site)
        self.school, self.provider = school, provider

    def leave(self, query=""):
        path = f"/login/sign-on/{self.school.id}{query}"
        return self.get(path, 303, follow_redirects=False).location

    def come_back(self, url, status=303):
        reply = self.get(url, status, follow_redirects=False)
        assert status == 303 or self.user_id() is None
        return reply

    def sign_in(self, status=303, **claims):
        return self.come_back(self.provider.approve(self.leave(), **claims), status)

    def user_id(self):
        return next(iter(self.get("/account").page.xpath("//dd[1]/text()")), None)


def signed_in_as(school, provider, **claims):
    browser = Browser(school, provider)
    browser.sign_in(**claims)
    return browser.user_id()


def refusal(school, provider, status=403, **claims):
    return Browser(school, provider).sign_in(status, **claims).words


def test_after_the_first_sign_in_only_the_subject_counts(school, provider):
    student = set_up(school, provider)
    school.users("teacher", email="teacher@school.example")
    assert signed_in_as(school, provider, **AN) == student.id
    assert signed_in_as(school, provider, **AN | {"email": "teacher@school.example"}) == student.id
    successor = AN | {"sub": "next-owner-of-the-address"}
    assert "signs in with another account" in refusal(school, provider, **successor)

    school.admin.delete(f"/api/sign-on/accounts/{student.id}")
    assert school.count("iam_tokens", "purpose = 'session'") == 0
    assert signed_in_as(school, provider, **successor) == student.id
    [linked] = school.admin.get("/api/sign-on/accounts")["items"]
    assert linked["subject"] == successor["sub"]


@pytest.mark.parametrize(
    ("changes", "status", "cause"),
    [
        ({"aud": "another"}, 401, "audience is not"),
        ({"iss": "https://another.example"}, 401, "issuer is"),
        ({"exp": 1}, 401, "has expired"),
        ({"key": OctKey.generate_key(), "header": {"alg": "HS256"}}, 401, "algorithm"),
        ({"nonce": None}, 401, "another sign-in"),
        ({"sub": None}, 401, "claim sub"),
        ({"email_verified": False}, 403, "has not verified"),
        ({"email_verified": "false"}, 403, "has not verified"),
        ({"email": "stranger@school.example"}, 403, "not on your school's roster"),
        ({"email": "\N{KELVIN SIGN}im@school.example"}, 403, "not on your school's roster"),
    ],
)
def test_a_wrong_token_signs_nobody_in(sqlite_school, provider, changes, status, cause):
    set_up(sqlite_school, provider)
    sqlite_school.users("student", email="kim@school.example")
    assert cause in refusal(sqlite_school, provider, status, **AN | changes)
    assert sqlite_school.count("iam_linked_accounts") == 0


def test_a_state_and_a_nonce_work_once_and_in_one_browser(school, provider):
    set_up(school, provider)
    browser = Browser(school, provider)
    sent_to = browser.leave()
    back = provider.approve(sent_to, **AN)
    Browser(school, provider).come_back(back, 410)
    browser.come_back(back)
    browser.post("/logout")
    browser.come_back(back, 410)
    [nonce] = parse_qs(urlsplit(sent_to).query)["nonce"]
    assert "another sign-in" in browser.sign_in(401, **AN, nonce=nonce).words

    late = provider.approve(browser.leave(), **AN)
    school.site.sql("UPDATE iam_pending_sign_ins SET expires_at = '2020-01-01'")
    browser.come_back(late, 410)


def test_another_organisations_provider_signs_nobody_in(sqlite_school, provider):
    school, other = sqlite_school, sqlite_school.site.new_school(in_process=True)
    theirs = IdentityProvider()
    set_up(school, provider)
    set_up(other, theirs)
    assert signed_in_as(other, theirs, **AN)
    assert "not signed by" in refusal(school, provider, 401, **AN, key=theirs.key, iss=theirs.url)
    browser = Browser(other, theirs)
    browser.come_back(theirs.approve(browser.leave(), **AN).replace(other.id, school.id), 410)
    back = theirs.approve(browser.leave(), **AN)
    assert "another provider" in browser.come_back(f"{back}&iss={provider.url}", 401).words
    browser.get("/login/sign-on/*", 404)
    theirs.close()


def test_a_shared_address_and_a_retired_user_are_refused(school, provider):
    student = set_up(school, provider)
    [sister] = school.users("student", email="AN@school.example")
    assert "Several users" in refusal(school, provider, **AN)
    school.admin.delete(f"/api/users/{sister.id}")
    assert signed_in_as(school, provider, **AN) == student.id
    school.admin.delete(f"/api/users/{student.id}")
    for subject in (AN["sub"], "new"):
        assert "deactivated" in refusal(school, provider, **AN | {"sub": subject})


def test_a_teacher_gains_no_account_through_a_roster(sqlite_school, provider):
    school = sqlite_school
    set_up(school, provider)
    school.admin.put("/api/courses/course", {"title": "Course"})
    teacher, [pupil] = school.open_class()
    sheet = f"id,name,email\n{pupil.id},{pupil.id},me@school.example\nnew,Binh,b@school.example\n"
    roster = teacher.post("/api/classes/class/roster", files={"file": ("roster.csv", sheet)})
    own = {"email": "me@school.example", "email_verified": True}
    assert "not on your school's roster" in refusal(school, provider, **own)

    # Once the new student has signed in, the teacher's link is dead, and there is no new one.
    assert signed_in_as(school, provider, **AN | {"email": "b@school.example"}) == "new"
    Reader(school.site).get(urlsplit(roster["students"][1]["login_url"]).path, 410)
    with school.reading() as db:
        assert not awaiting_first_login(db, Actor.operator(school.id), "class")


def test_userinfo_is_used_whole_and_only_for_the_same_subject(sqlite_school, provider):
    provider.metadata = {"token_endpoint_auth_methods_supported": ["client_secret_post"]}
    student = set_up(sqlite_school, provider)
    provider.userinfo = AN
    assert "claim sub" in refusal(sqlite_school, provider, 401, sub="another")
    provider.userinfo = {"sub": AN["sub"], "email": AN["email"]}
    assert "has not verified" in refusal(sqlite_school, provider, **AN | {"email": None})
    provider.userinfo = AN
    assert signed_in_as(sqlite_school, provider, sub=AN["sub"]) == student.id


def is_domain_problem(school, provider, domains):
    fields = fields_for(provider, hosted_domains=domains)
    return "hosted_domains" in school.admin.refused(422, "PUT", "/api/sign-on", fields)["details"]


def test_google_needs_the_schools_domain_and_has_two_issuers(sqlite_school, provider, monkeypatch):
    for module in (claims, service):
        monkeypatch.setattr(module, "GOOGLE", provider.url)
    for domains in ([], ["@"], ["*"], ["https://school.example"]):
        assert is_domain_problem(sqlite_school, provider, domains)
    student = set_up(sqlite_school, provider, hosted_domains=["@School.example"])
    assert "&hd=school.example" in Browser(sqlite_school, provider).leave()
    for domain in (None, "other.example"):
        assert "not an account of your school" in refusal(sqlite_school, provider, **AN, hd=domain)
    assert signed_in_as(sqlite_school, provider, **AN, hd="school.example") == student.id
    monkeypatch.undo()
    assert is_domain_problem(sqlite_school, provider, ["school.example"])
    assert "accounts.google.com" in claims.issuer_spellings("https://accounts.google.com")


def test_entras_address_counts_only_with_its_domain_verified(sqlite_school, provider, monkeypatch):
    monkeypatch.setattr(claims, "ENTRA_HOSTS", ["127.0.0.1"])
    school, student = sqlite_school, set_up(sqlite_school, provider)
    provider.userinfo = {"sub": "pairwise", "email": AN["email"]}
    entra = provider.userinfo | {
        "tid": "tenant",
        "oid": "object",
        "preferred_username": AN["email"],
    }
    for flags in ({}, {"xms_edov": False, "email_verified": True}):
        assert "has not verified" in refusal(school, provider, **entra, **flags)
    assert "claim sub" in refusal(school, provider, 401, **entra | {"oid": None}, xms_edov=True)
    assert signed_in_as(school, provider, **entra, xms_edov=True) == student.id

    [teacher] = school.users("teacher", external_id="object-2")
    assert "has not verified" in refusal(school, provider, **entra | {"oid": "object-2"})
    school.admin.put("/api/sign-on", fields_for(provider, match_by="external_id"))
    assert signed_in_as(school, provider, **entra | {"oid": "object-2"}) == teacher.id


def test_entras_claims_mean_nothing_from_another_issuer(sqlite_school, provider):
    student = set_up(sqlite_school, provider)
    assert signed_in_as(sqlite_school, provider, **AN) == student.id
    provider.userinfo = {"sub": "another", "email": AN["email"], "xms_edov": True}
    forged = provider.userinfo | {"tid": "tenant", "oid": AN["sub"]}
    assert "has not verified" in refusal(sqlite_school, provider, **forged)
    entra = "https://login.microsoftonline.com/tenant/v2.0"
    assert claims.subject(entra, forged) == AN["sub"]


def test_the_same_subject_at_a_new_issuer_is_another_account(sqlite_school, provider):
    student = set_up(sqlite_school, provider)
    assert signed_in_as(sqlite_school, provider, **AN) == student.id
    with closing(IdentityProvider()) as new:
        sqlite_school.admin.put("/api/sign-on", fields_for(new))
        stranger = AN | {"email": "stranger@school.example"}
        assert "not on your school's roster" in refusal(sqlite_school, new, **stranger)
        assert signed_in_as(sqlite_school, new, **AN | {"sub": "new"}) == student.id


def test_after_a_refusal_or_a_sign_out_the_providers_session_can_be_ended(sqlite_school, provider):
    def is_offered(reply):
        return f"{provider.url}/logout" in reply.page.xpath("//a/@href")

    sqlite_school.site.new_school()
    provider.metadata = {"end_session_endpoint": f"{provider.url}/logout"}
    set_up(sqlite_school, provider)
    browser = Browser(sqlite_school, provider)
    assert not is_offered(browser.get(f"/login?school_code={sqlite_school.id}"))
    browser.sign_in(403, **AN | {"email": "stranger@school.example"})
    assert is_offered(browser.get("/"))
    browser.sign_in(**AN)
    assert is_offered(browser.post("/logout"))


def test_it_lands_on_an_own_page_and_asks_who_it_is_after_a_sign_out(sqlite_school, provider):
    set_up(sqlite_school, provider)
    browser = Browser(sqlite_school, provider)
    for wanted, landing in (("/account", "/account"), ("//elsewhere.example", "/")):
        sent_to = browser.leave(f"?next={wanted}")
        assert "prompt" not in sent_to
        assert browser.come_back(provider.approve(sent_to, **AN)).location == landing
    browser.post("/logout")
    assert "prompt=login" in browser.leave()


def test_the_providers_refusals_are_named(sqlite_school, provider):
    set_up(sqlite_school, provider, client_secret="out of date")
    assert "invalid_client" in refusal(sqlite_school, provider, 502, **AN)
    browser = Browser(sqlite_school, provider)
    back = provider.approve(browser.leave()).replace("code=", "error=access_denied&other=")
    assert "access_denied" in browser.come_back(back, 403).words


def test_a_shared_server_offers_only_the_named_or_the_usual_schools_provider(school, provider):
    school.site.new_school()
    browser, named = Browser(school, provider), f"/login?school_code={school.id}"
    assert "Sign in with School ID" not in browser.get(named).words
    browser.get(f"/login/sign-on/{school.id}", 404)
    set_up(school, provider)
    assert "Sign in with School ID" not in browser.get("/login").words
    assert "Sign in with School ID" in browser.get(named).words
    browser.sign_in(**AN)
    assert "Sign in with School ID" in browser.post("/logout").words

    back = provider.approve(browser.leave(), **AN)
    provider.metadata = {"issuer": "broken"}
    school.admin.put("/api/sign-on", fields_for(provider, enabled=False))
    assert (
        "Sign in with School ID"
        not in browser.come_back(back, 404).words + browser.get(named).words
    )


def test_the_secret_is_never_shown_and_goes_to_no_other_issuer(school, provider):
    student = set_up(school, provider)
    fields = fields_for(provider, issuer=f"{provider.url}/.well-known/openid-configuration")
    admin = Reader.signed_in(school.admin)
    refused = admin.post("/admin/sign-on", fields | {"name": ""}, 422)
    del fields["client_secret"]
    saved = admin.post("/admin/sign-on", fields | {"enabled": "yes"})
    assert signed_in_as(school, provider, **AN) == student.id
    export = school.admin.get(f"/api/learners/{student.id}/export")
    assert export["tables"]["iam_linked_accounts"][0]["subject"] == AN["sub"]
    assert (
        CLIENT_SECRET not in f"{refused.text}{saved.text}{export}{school.admin.get('/api/sign-on')}"
    )

    moved = fields | {"issuer": f"{provider.url}/other"}
    assert "client_secret" in school.admin.refused(422, "PUT", "/api/sign-on", moved)["details"]
    school.admin.post(f"/api/learners/{student.id}/erase", {"confirm": student.id})
    assert school.count("iam_linked_accounts") == 0
    admin.post("/admin/sign-on/remove")
    assert school.admin.get("/api/sign-on")["provider"] is None


@pytest.mark.parametrize(
    ("metadata", "cause"),
    [
        ({"issuer": "https://another.example"}, "sign_on_other_issuer"),
        ({"issuer": "https://entra.example/{tenantid}/v2.0"}, "sign_on_many_tenants"),
        ({"issuer": "/9188040d-6c67-4c5b-b112-36a304b66dad/v2.0"}, "sign_on_many_tenants"),
        ({"end_session_endpoint": "javascript:alert(1)"}, "webhook_url_not_http"),
        ({"jwks_uri": None}, "sign_on_call_failed"),
        ({"authorization_endpoint": "javascript:alert(1)"}, "webhook_url_not_http"),
    ],
)
def test_a_wrong_discovery_document_is_refused(sqlite_school, provider, metadata, cause):
    provider.metadata = metadata
    error = sqlite_school.admin.refused(422, "PUT", "/api/sign-on", fields_for(provider))
    assert error["problems"][0]["message_code"] == cause


def test_a_private_address_and_plain_http_are_refused_by_default(provider, monkeypatch):
    with pytest.raises(Invalid, match="private address"):
        provider_calls.discover(provider.url, OutgoingSettings())
    monkeypatch.setattr(provider_calls, "check_url", lambda *_: None)  # As if it were public.
    with pytest.raises(Invalid, match="must start with https"):
        provider_calls.discover(provider.url, OutgoingSettings())
