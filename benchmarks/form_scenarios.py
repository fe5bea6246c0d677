"""Sends the console's forms. They are found on its pages, and filled in as the tests do."""

import re
from contextlib import suppress
from itertools import product

from benchmarks.request_times import route_of
from tests.console.forms.crawler import EXISTING, EXISTING_TEACHER, FILES, Typing
from tests.console.forms.tabs import OpenForm, alerts
from tests.console.reader import Reader

# These take away what other forms need, so they come after those, in this order.
LAST = ("revoke|withdraw|discard|take-back|stop", "remove|delete|unlink", "move-on|retired|logout")
WORDS = ("Typed", EXISTING, "", EXISTING_TEACHER)


def send_forms(grown, pages):
    """`pages` has the rule of each page, with the role that opened it."""
    site, sent, tried = grown.school.site, set(), set()
    people = [(EXISTING, "student"), (EXISTING_TEACHER, "teacher")]
    users = [{"id": id, "name": id, "role": role} for id, role in people]
    grown.admin.post("/api/users", {"users": users})
    # Changing a user can end their session, so the forms about one name someone else.
    grown.ids |= {"user_id": "student5", "student_id": "student5"}
    grown.column()
    browsers = {role: Reader.signed_in(one, served=True) for role, one in grown.people.items()}

    def forms_on(rule, role):
        reply = browsers[role].get(grown.path_of(rule), status=None)
        return {route_of(site, "POST", form.url): form for form in OpenForm.all_on(reply)[::-1]}

    def send(form, browser):
        has_file = any(field.get("type") == "file" for field in form.visible)
        for way in product(WORDS, (False, True), FILES if has_file else [None]):
            reply = form.send(browser, Typing(site.url, *way).into(form))
            if reply.status_code == 200 and not alerts(reply):
                grown.school.settle(3600)
                return True
        return False

    def send_all(waiting):
        for route, rule, role in waiting:
            if route not in sent and (route, rule) not in tried:
                tried.add((route, rule))
                _renew(grown, rule)
                if (form := forms_on(rule, role).get(route)) and send(form, browsers[role]):
                    sent.add(route)

    def find_all():
        found = [(route, *page) for page in pages for route in forms_on(*page)]
        return sorted(found, key=lambda one: _stage(one[0]))

    # A student's come first, before a teacher's form can close the quiz.
    pages = sorted(pages, key=lambda page: page[1] != "student")
    for rule, _ in pages:
        _renew(grown, rule)
    send_all(one for one in find_all() if not _stage(one[0]))
    # Sending one form can make another appear.
    send_all(find_all())


def _stage(route):
    return max((n for n, words in enumerate(LAST, 1) if re.search(words, route)), default=0)


def _renew(grown, rule):
    """Makes sure of what the page's forms use up. An earlier form may have made that impossible."""
    makers = {
        "attempt|live|/study/quizzes/": grown.open_attempt,
        "session_id": grown.practice,
        "/reviews/": grown.review,
        "/trials/": grown.trial,
        "/admin/workflows": lambda: grown.stopped_workflow("failed"),
    }
    for words, make in makers.items():
        if re.search(words, rule):
            with suppress(AssertionError):
                make()
