"""What holds for every form, whoever adds it. No form is listed here: they are found.

If a new route is not reached, `furnish` lacks what makes its form appear, or `Typing` does not
know what its form accepts.
"""

from contextlib import closing

import pytest

from app.console.pages import PUBLIC
from tests.console.forms.crawler import EXISTING, Crawler, cookie_of, stored
from tests.console.forms.outside import (
    SETTINGS,
    furnish_lms,
    furnish_sign_on,
    halfway_through_sign_on,
)
from tests.console.forms.tabs import OpenForm, alerts, end_sessions
from tests.console.reader import PASSWORD, Reader, credentials
from tests.console.staff.schools import every_page, sit_the_miskeyed_quiz
from tests.exchange.uploads import upload
from tests.lti.launching import user_of
from tests.practice.sessions import WRONG, Session
from tests.suggestions.bank import furnish_raw_bank
from tests.support.by_hand import failed_at_the_last_step
from tests.support.classroom import behave, start_trial
from tests.support.courses import choice, picks
from tests.support.identity_provider import IdentityProvider
from tests.support.lms import Lms
from tests.support.model_replies import FRACTIONS
from tests.support.school import link_for
from tests.support.scripted_model import ScriptedServer
from tests.support.servers import kill

ERROR_PAGE = "Go to the home page"


@pytest.fixture
def furnished(new_site):
    """A site, and what `furnish` returns. From here on, only the forms change the database."""
    with ScriptedServer() as provider, closing(IdentityProvider()) as identity_provider:
        behave(provider)
        site = new_site(QUIZLOOP_STUDENT_WRITES_PER_MINUTE=0, **provider.variables, **SETTINGS)
        server, school = site.start("serve"), site.new_school()
        with closing(Lms(school)) as lms:
            starts = furnish(school, provider, lms, identity_provider)
            kill(server)
            school.in_process = True
            yield site, starts


def test_every_form_survives_a_double_send_a_stale_copy_and_an_ended_session(furnished, subtests):
    site, starts = furnished
    strangers = {user.id: stranger_like(user) for user, _, _ in starts}

    crawler = Crawler(site)
    for user, reader, pages in starts:
        crawler.follow_links(user, reader, pages)
    crawler.learn_to_fill_in()
    reached = {found.endpoint for found in crawler.forms.values()} | crawler.script_targets
    assert post_routes(site) - reached == set(), "Not reached."

    for found in crawler.forms.values():
        with subtests.test(f"{found.name}, sent twice"):
            send_twice(site, found)
        if site.app.view_functions[found.endpoint].roles is PUBLIC:
            continue  # It has no session, and shows nothing that is stored.
        with subtests.test(f"{found.name}, from a stale tab"):
            send_a_stale_copy(site, found)
        with subtests.test(f"{found.name}, after the session"):
            send_after_the_session(site, found, strangers[found.user.id])


def furnish(school, provider, lms, identity_provider):
    """Returns users, each with their browser and the pages from which to follow links."""
    teacher, [student, classmate] = sit_the_miskeyed_quiz(school, students=2)
    published = {"id": "published", "skill_id": "k1", **FRACTIONS}
    teacher.put("/api/courses/course", {"knowledge_packages": [published]})
    run = teacher.post("/api/knowledge-packages/published/produce")["workflow_id"]
    school.wait_for(run, "waiting_human")
    revision = teacher.get(f"/api/workflows/{run}/drafts")["revision"]
    teacher.post(f"/api/workflows/{run}/approve", {"revision": revision})
    pages = [*every_page(teacher).values(), f"/reviews/{run}", f"/trials/{start_trial(teacher)}"]
    pages += furnish_raw_bank(teacher, provider, EXISTING)
    teacher.patch("/api/questions/q0_6", {"retired": True})
    teacher.post("/api/classes/class/roster", **upload("roster.csv", "id,name\nawaited,Lan\n"))
    teacher.patch("/api/quizzes/quiz1", {"mode": "exam"})
    teacher.put("/api/quizzes/quiz1/assignments/class", {"closes_at": "2090-01-01"})
    timed = {"id": "fresh", "title": "T", "time_limit_seconds": 3600, "questions": [choice("t")]}
    teacher.put("/api/courses/course", {"quizzes": [timed]})
    classmate.take("quiz1", picks(1, "aaaa"))
    hinted = [choice(f"hinted{n}", "hard", hints=["Think."]) for n in range(8)]
    hard = {"skills": [{"id": "hard", "name": "Hard"}], "questions": hinted}
    teacher.put("/api/courses/course", hard)
    teacher.put("/api/classes/class/topics", {"skill_ids": ["hard"]})
    Session(classmate, "hard").run(WRONG)
    failed = failed_at_the_last_step(school, classmate)
    existing = {"id": EXISTING, "name": EXISTING, "role": "student", "password": PASSWORD}
    school.admin.post("/api/users", {"users": [existing]})
    [colleague] = school.users("teacher")
    admins_pages = [f"/admin/workflows/{failed}", f"/admin/users/{colleague.id}"]
    from_lms = furnish_lms(lms, teacher, student, classmate)
    admins_pages += [from_lms.linked_student, furnish_sign_on(identity_provider, school)]
    starts = [
        (teacher, [*pages, from_lms.choosing_a_class, "/login", link_for(school, colleague.id)]),
        (student, ["/study/quizzes/fresh", "/"]),
        (school.admin, [*admins_pages, "/"]),
        (from_lms.new_teacher, [from_lms.first_visit]),
    ]
    signed_in = [(user, Reader.signed_in(user), pages) for user, pages in starts]
    # An unfinished sign-in expires, so it is checked first.
    return [halfway_through_sign_on(identity_provider, teacher), *signed_in]


def stranger_like(user):
    """The credentials of another user in this role. A first sign-in is stored, so they make it."""
    [stranger] = user.school.users(user.get("/api/me")["role"])
    login = credentials(stranger)
    Reader(user.school.site).post("/login", login, status=303, follow_redirects=False)
    return login


def post_routes(site):
    """Without those that another site posts to, since their forms are on no page of ours."""
    return {
        rule.endpoint
        for rule in site.app.url_map.iter_rules()
        if rule.endpoint.startswith("console.")
        and "POST" in rule.methods
        and not site.app.view_functions[rule.endpoint].is_cross_site
    }


def send_twice(site, found):
    """As in a double click, the browser never gets the first reply or its cookies."""
    reader = found.start()
    form = found.open(reader)
    typed, cookie = found.typing.into(form), cookie_of(reader)
    first = form.send(reader, typed, 200)
    after_the_first = stored(site)
    reader.http.set_cookie("quizloop", cookie)
    second = form.send(reader, typed, 200)
    assert stored(site) == after_the_first
    assert (second.request.path, second.words) == (first.request.path, first.words)
    assert secrets_on(second) == secrets_on(first)


def send_a_stale_copy(site, found):
    reader = found.start()
    stale, fresh = found.open(reader), found.open(reader)
    theirs, mine = found.typing.into(fresh, 1), found.typing.into(stale, 2)
    first = fresh.send(reader, theirs, 200)
    signed_in = user_of(first) if hasattr(first, "page") else None
    their_change = changed_fields(found, reader, stale, mine)
    before = stored(site)
    if signed_in not in (None, found.user.id):  # The form has switched to another account.
        reply = stale.send(reader, mine, 403)
        assert "Nothing was saved" in reply.words
        assert stored(site) == before
        return
    reply = stale.send(reader, mine)
    assert reply.status_code < 500
    assert ERROR_PAGE not in reply.words or found.open_page(reader).status_code == 404
    if their_change:
        assert reply.status_code == 409
        assert all(text in alerts(reply) for text in texts_in(their_change))
    if reply.status_code != 200:
        assert stored(site) == before
        assert alerts(reply)
        assert all(text in reply.text for text in texts_in(mine))


def send_after_the_session(site, found, stranger):
    reader = found.start()
    form, before = found.open(reader), stored(site)
    typed = found.typing.into(form)
    end_sessions(found.user.school)
    assert form.send(reader, typed, 200).request.path == "/login"

    for reply in (reader.post("/login", stranger), form.send(reader, typed, 403)):
        assert not any(text in reply.text for text in texts_in(typed))

    reply = reader.post("/login", stranger | {"login": found.user.id})
    assert "your session had ended" in alerts(reply)
    assert all(text in reply.text for text in texts_in(typed))
    assert stored(site) == before


def changed_fields(found, reader, stale, mine):
    """Those of the stale form's fields that a fresh page shows with another value."""
    if found.open_page(reader).request.method != "GET":
        return {}
    names = {field.name for field in stale.visible}
    return {
        name: form.values.get(name)
        for form in OpenForm.all_on(found.open_page(reader))
        if form.url == stale.url
        for name in {field.name for field in form.visible if field.tag != "select"} & names
        if form.values.get(name) not in (stale.values.get(name), mine.get(name))
    }


def texts_in(typed):
    return [value for value in typed.values() if str(value).startswith("Typed")]


def secrets_on(reply):
    return reply.page.xpath("//input[@readonly]/@value")
