"""What holds for all of the teacher's and the volunteer's pages."""

import pytest
from lxml import html

from tests.console.browser import HOSTILE
from tests.console.reader import Reader
from tests.console.staff.schools import every_page, sit_the_miskeyed_quiz
from tests.support.statements import statements

LISTS = {"/classes", "/courses", "/marking", "/reviews"}


def taught(site, students):
    teacher, _ = sit_the_miskeyed_quiz(site.new_school(), HOSTILE, students)
    return teacher, every_page(teacher)


@pytest.fixture(scope="module")
def small(sqlite_site):
    return taught(sqlite_site, 3)


def counted(teacher, pages):
    http, counts = Reader.signed_in(teacher).http, {}
    for name, path in pages.items():
        http.get(path)  # The first request also loads what a process keeps of a course.
        with statements(teacher.school.site) as sent:
            assert http.get(path).status_code == 200, path
        counts[name] = len(sent)
    return counts


def test_no_page_sends_more_statements_for_a_larger_class(site, database, request):
    few = request.getfixturevalue("small") if database == "sqlite" else taught(site, 3)
    assert counted(*taught(site, 15)) == counted(*few)


def test_an_admin_opens_every_page_in_vietnamese_and_no_markup_gets_in(small):
    teacher, pages = small
    reader = Reader.signed_in(teacher.school.admin)
    for path in pages.values():
        page = reader.get(f"{path}?lang=vi").page
        assert page.get("lang") == "vi"
        assert not page.xpath("//*[@data-injected] | //script[not(@src)]"), path


def test_another_teacher_can_neither_read_nor_change_any_of_it(small):
    teacher, pages = small
    reader = Reader.signed_in(teacher.school.users("teacher")[0])
    takes_posts = teacher.school.site.app.url_map.bind("").test
    fields = {"name": "Mine", "title": "Mine", "question_id": "q0_0", "withdraw": "yes"}
    for path in set(pages.values()) - LISTS:
        reader.get(path, 404)
        if takes_posts(path, "POST"):
            reader.post(path, fields, 404)
    for path in LISTS:
        assert reader.get(path).page.find_class("empty"), path
    for path in ("/classes/class/export/mastery.csv", "/courses/course/export.yaml"):
        reader.get(path, 404)


def test_a_volunteer_gets_the_reviews_and_nothing_else(small):
    teacher, pages = small
    reader = Reader.signed_in(teacher.school.users("volunteer")[0])
    for path in pages.values():
        reader.get(path, 200 if path.startswith("/reviews") else 403)


def test_no_form_breaks_on_nonsense(sqlite_site):
    teacher, pages = taught(sqlite_site, 2)
    http = Reader.signed_in(teacher).http
    for path in pages.values():
        for form in html.fromstring(http.get(path).text).xpath("//main//form[@method='post']"):
            fields = dict(form.form_values())
            typed = form.xpath(".//*[@name][not(@type='hidden' or @type='checkbox')]/@name")
            url = form.get("action", path)
            for junk in ("", "-1e999", "0001-01-01T00:00"):
                reply = http.post(url, data=fields | dict.fromkeys(typed, junk))
                assert reply.status_code < 500, (url, junk)


@pytest.mark.parametrize(
    ("path", "holds"),
    [
        ("/classes/class/export/gradebook.csv", "Quiz 0"),
        ("/classes/class/export/mastery.csv", "Skill 1"),
        ("/quizzes/quiz0/export.gift", "=A"),
        ("/courses/course/export.yaml", "prerequisites"),
        ("/templates/roster.csv", "id,name"),
    ],
)
def test_exports_download(small, path, holds):
    reply = Reader.signed_in(small[0]).get(path)
    assert reply.headers["Content-Disposition"].startswith("attachment")
    assert holds in reply.text
