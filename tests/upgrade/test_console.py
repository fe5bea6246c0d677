"""People sign in as they did before the upgrade, and their pages open."""

from fnmatch import fnmatch
from urllib.parse import urlsplit

import pytest

from tests.console.reader import Reader

STUDENT_PAGES = [
    "/study/quizzes/no_terms",
    "/study/results/sub_*",
    "/study/skills/*",
    "/study/activities/*",
]
MAIN_PAGES = {
    "admin": [
        "/classes/class_b/gradebook",
        "/classes/class_b/students/long_history",
        "/classes/class_a/quizzes/*",
        "/courses/maths",
        "/quizzes/every_type",
        "/questions/*",
        "/submissions/sub_*",
        "/marking",
        "/packages/published",
        "/admin/workflows/wf_*",
        "/admin/content",
    ],
    "volunteer": ["/reviews/wf_*"],
    "on_time": STUDENT_PAGES,
    "flawed": STUDENT_PAGES,
}


def signed_in(upgraded, login, password=None):
    reader, secrets = Reader(upgraded.site, served=True), upgraded.secrets
    form = {"login": login, "password": password or secrets["password"]}
    reader.post("/login", form | {"school": secrets["school"]}, status=303, follow_redirects=False)
    return reader


def open_every_page(reader):
    """Follows each link and image from the home page, insisting on 200. Returns the paths."""
    seen, waiting = {"/"}, ["/"]
    while waiting:
        reply = reader.get(waiting.pop())
        links = reply.page.xpath("//a/@href | //img/@src") if hasattr(reply, "page") else []
        for link in links:
            if link.startswith("/") and (path := urlsplit(link).path) not in seen:
                seen.add(path)
                waiting.append(link)
    return seen


def test_a_password_works(upgraded):
    assert "teacher_class_a" in signed_in(upgraded, "teacher_class_a").get("/account").words


def test_an_unused_login_link_works(upgraded):
    reader, link = Reader(upgraded.site, served=True), upgraded.secrets["login_link"]
    reader.post(f"/login/link/{link}", {"password": "chosen afterwards"})
    assert "invited" in signed_in(upgraded, "invited", "chosen afterwards").get("/account").words


@pytest.mark.parametrize("login", MAIN_PAGES)
def test_every_page_that_is_linked_opens(upgraded, login):
    opened = open_every_page(signed_in(upgraded, login))
    missed = [kind for kind in MAIN_PAGES[login] if not any(fnmatch(path, kind) for path in opened)]
    assert missed == []
