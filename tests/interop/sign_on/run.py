"""A browser signs in to quizloop through npm's oidc-provider. Needs node, npm and chromium."""

import json
import shutil
import subprocess
import tempfile
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.console.browser import DESK, Visitor
from tests.support.servers import chromium_program, free_port, kill, listens, until
from tests.support.site import Site

PACKAGE = "oidc-provider@9.16.1"
# With characters that must be escaped in the token request.
CLIENT = {"client_id": "quizloop", "client_secret": "a+b/c=d%e:f~g h"}


@contextmanager
def running_provider(folder, redirect_uri):
    """On `localhost`, which a browser takes for another site than quizloop's 127.0.0.1."""
    install = ["npm", "install", "--silent", "--no-audit", "--prefix", folder, PACKAGE]
    subprocess.run(install, check=True)
    script, port = shutil.copy(Path(__file__).with_name("provider.mjs"), folder), free_port()
    issuer, client = f"http://localhost:{port}", CLIENT | {"redirect_uris": [redirect_uri]}
    process = subprocess.Popen(["node", script, issuer, json.dumps(client)], start_new_session=True)
    try:
        until(lambda: listens(port), "the provider")
        yield issuer
    finally:
        kill(process)


def configure(admin, school, issuer):
    link = school.admin.post("/api/users/admin/console-link", {"next": "/admin/users"})
    page = admin.page
    page.goto(link["url"])
    page.get_by_role("link", name="Single sign-on").click()
    for name, value in {"name": "School ID", "issuer": issuer, **CLIENT}.items():
        page.fill(f"[name={name}]", value)
    page.get_by_role("button", name="Save the changes").click()
    expect(page.get_by_text("The changes are saved.")).to_be_visible()
    admin.check("sign-on-settings")
    print("ok: an admin came in by a console link, and set up the provider")


def sign_in(page, login):
    page.get_by_role("link", name="Sign in with School ID").click()
    page.fill("[name=login]", login)
    page.fill("[name=password]", "any")
    page.get_by_role("button", name="Sign-in").click()
    page.get_by_role("button", name="Continue").click()


def share_a_computer(visitor, school):
    page = visitor.page
    page.goto("/account")
    page.get_by_text("Sign in with your school's account").click()
    visitor.check("sign-on-school-code")
    page.fill("[name=school_code]", school.id)
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_role("link", name="Sign in with School ID")).to_be_visible()
    visitor.check("sign-on-offered")
    for login, cause in (("stranger", "not on your school's roster"), ("unverified", "verified")):
        sign_in(page, login)
        expect(page.get_by_text(cause)).to_be_visible()
        visitor.was_refused(403)
        visitor.check("sign-on-refused")
        print(f"ok: {login} was refused")
        page.get_by_role("link", name="Go to the home page").click()
    page.goto("/account")
    sign_in(page, "an")
    expect(page.get_by_role("heading", name="An", exact=True)).to_be_visible()
    print("ok: a student signed in, and came to the page that they had asked for")
    page.get_by_role("button", name="Sign out").click()
    sign_in(page, "binh")
    expect(page.get_by_role("link", name="Classes").first).to_be_visible()
    print("ok: after a sign-out the provider asked again, and a teacher signed in")
    page.get_by_role("button", name="Sign out").click()
    visitor.check("sign-on-signed-out")


def end_providers_session(page, school):
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Sign out of School ID too").click()
    opened.value.get_by_role("button", name="Yes, sign me out").click()
    expect(opened.value.get_by_text("Sign-out Success")).to_be_visible()
    # Without its cookies, quizloop no longer tells the provider to ask who is signing in.
    page.context.clear_cookies(domain="127.0.0.1")
    page.goto(f"/login?school_code={school.id}")
    page.get_by_role("link", name="Sign in with School ID").click()
    expect(page.get_by_role("button", name="Sign-in")).to_be_visible()
    print("ok: the teacher's session at the provider was ended too")


def main():
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        site = stack.enter_context(
            closing(Site(folder, QUIZLOOP_WEBHOOK_PRIVATE_HOSTS="localhost"))
        )
        site.start("serve")
        site.new_school("Another school")
        school = site.new_school()
        roles = {"an": "student", "unverified": "student", "binh": "teacher"}
        users = [
            {"id": id, "name": id.title(), "role": role, "email": f"{id}@school.example"}
            for id, role in roles.items()
        ]
        school.admin.post("/api/users", {"users": users})
        redirect_uri = school.admin.get("/api/sign-on")["redirect_uri"]
        issuer = stack.enter_context(running_provider(folder, redirect_uri))
        chromium = stack.enter_context(sync_playwright()).chromium
        path = chromium_program()
        browser = stack.enter_context(closing(chromium.launch(executable_path=path)))
        admin, shared = (
            Visitor(browser.new_context(base_url=site.url, viewport=DESK)) for _ in "ab"
        )
        configure(admin, school, issuer)
        share_a_computer(shared, school)
        end_providers_session(shared.page, school)
        admin.page.goto("/admin/users/an")
        expect(admin.page.get_by_text("Linked to an@school.example")).to_be_visible()
        admin.check("sign-on-linked-user")


if __name__ == "__main__":
    main()
