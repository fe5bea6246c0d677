"""Finds the console's forms by following its links, and finds something valid to type in each."""

import sqlite3
from collections import Counter, deque
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import product
from urllib.parse import urljoin, urlsplit

from werkzeug.exceptions import HTTPException

from tests.console.forms.tabs import OpenForm, alerts
from tests.console.reader import PASSWORD, Reader

PAGES_OF_A_KIND = 6
# A student has this id and this name, for a form that asks for someone who exists.
EXISTING = "Known"
EXISTING_TEACHER = "Colleague"
FILES = [
    ("roster.csv", b"id,name\nnew1,New Student\n"),
    ("skills.csv", b"id,name,prerequisites\nnew,New skill,\n"),
    ("bank.gift", b"Is it new? {=yes ~no}\n"),
    ("course.yaml", b"title: Another course\n"),
]
# What a form may change without having taken effect.
BOOKKEEPING = {"iam_form_receipts", "iam_unsent_forms", "iam_login_tries"}


class Snapshot:
    """A SQLite site's whole database, to go back to."""

    def __init__(self, site):
        self.path, self.copy = site.runtime.database.url.database, sqlite3.connect(":memory:")
        with closing(sqlite3.connect(self.path)) as live:
            live.backup(self.copy)

    def restore(self):
        with closing(sqlite3.connect(self.path)) as live:
            live.execute("PRAGMA synchronous = OFF")
            self.copy.backup(live)


def stored(site):
    """Every row, apart from sessions and bookkeeping."""
    with closing(sqlite3.connect(site.runtime.database.url.database)) as live:
        tables = {name for (name,) in live.execute("SELECT tbl_name FROM sqlite_master")}
        return {
            (table, row)
            for table in tables - BOOKKEEPING
            for row in live.execute(f"SELECT * FROM {table}")
            if not (table == "iam_tokens" and "session" in row)
        }


def endpoint_of(site, url, method):
    with suppress(HTTPException):
        return site.app.url_map.bind("").match(urlsplit(url).path, method)[0]


def browser_with(site, cookie):
    reader = Reader(site)
    reader.http.set_cookie("quizloop", cookie)
    return reader


def cookie_of(reader):
    return reader.http.get_cookie("quizloop").value


@dataclass(frozen=True)
class Typing:
    """One way to fill in a form. Two people who type at once have different numbers.

    With no `word`, they type their number alone.
    """

    # Of a server that the test runs, for a field that takes a URL.
    address: str
    word: str
    fills_everything: bool
    file: tuple[str, bytes] | None

    def into(self, form, number=1):
        # A box to paste into stands in for the file, and a form takes only one of them.
        has_file = any(field.name == "file" for field in form.visible)
        fields = [field for field in form.visible if not (has_file and field.name == "text")]
        texts = [one for one in fields if _type(one) in ("text", "textarea")]
        wanted = [
            field
            for field in fields
            if self.fills_everything
            or field.name == "file"
            or field in texts[:1]
            or ("required" in field.attrib and not form.values.get(field.name))
        ]
        return {field.name: self._value(field, number) for field in wanted}

    def _value(self, field, number):
        match _type(field):
            case "select":
                return field.value_options[-min(number, len(field.value_options))]
            case "checkbox" | "radio":
                return field.get("value")
            case "number":
                return str(number % 2)
            case "datetime-local":
                return f"209{number}-01-01T09:00"
            case "date":
                return f"209{number}-01-01"
            case "email":
                return f"typed{number}@example.org"
            case "url":
                return f"{self.address}/typed{number}"
            case "password":
                return PASSWORD
            case "file":
                return self.file
        return self.word if self.word in (EXISTING, EXISTING_TEACHER) else f"{self.word}{number}"


@dataclass
class Found:
    """A form, and how to get back to it."""

    name: str
    endpoint: str
    user: object
    cookie: str
    snapshot: Snapshot
    open_page: Callable
    place: int
    typing: Typing | None = None

    def start(self):
        """Puts the database back as it was when the form was found. Returns its owner's browser."""
        self.snapshot.restore()
        return browser_with(self.user.school.site, self.cookie)

    def open(self, reader):
        return OpenForm.all_on(self.open_page(reader))[self.place]


class Crawler:
    def __init__(self, site):
        self.site, self.untried, self.script_targets = site, deque(), set()
        # By name, those that were accepted.
        self.forms = {}

    def follow_links(self, user, reader, start):
        snapshot, waiting, seen, opened = Snapshot(self.site), deque(start), set(start), Counter()
        while waiting:
            url = waiting.popleft()
            kind = endpoint_of(self.site, url, "GET")
            opened[kind] += 1
            if not kind or opened[kind] > PAGES_OF_A_KIND:
                continue
            reply = reader.get(url, status=None, follow_redirects=False)
            if urlsplit(reply.location or "").netloc:
                continue  # It leads to another site.
            reply = _getter(reply.location)(reader) if reply.location else reply
            self._note_forms(user, reader, snapshot, _getter(url), reply)
            for href in reply.page.xpath("//a/@href") if hasattr(reply, "page") else ():
                link = urljoin(reply.request.path, href).partition("#")[0]
                if link.startswith("/") and "lang=" not in link and link not in seen:
                    seen.add(link)
                    waiting.append(link)

    def learn_to_fill_in(self):
        """Sends each form once, which can lead to more: a preview's Import, or an Undo."""
        while self.untried:
            found = self.untried.popleft()
            if found.name not in self.forms and (accepted := _send_until_accepted(found)):
                self.forms[found.name] = found
                self._look_further(found, *accepted)

    def _look_further(self, found, reader, reply):
        if reply.history:
            snapshot = Snapshot(self.site)
            self._look(found.user, reader, snapshot, _getter(reply.request.full_path))
            self._look(found.user, reader, snapshot, found.open_page)
        else:
            self._look(found.user, found.start(), found.snapshot, _sender(found))

    def _look(self, user, reader, snapshot, open_page):
        self._note_forms(user, reader, snapshot, open_page, open_page(reader))

    def _note_forms(self, user, reader, snapshot, open_page, reply):
        page = endpoint_of(self.site, reply.request.path, reply.request.method)
        for place, form in enumerate(OpenForm.all_on(reply)):
            endpoint = endpoint_of(self.site, form.url, "POST")
            assert endpoint, f"“{form.label}” on {reply.request.path} leads nowhere."
            in_main = form.element.xpath("ancestor::main")
            name = f"“{form.label}” to {endpoint}" + (f" on {page}" if in_main else "")
            found = Found(name, endpoint, user, cookie_of(reader), snapshot, open_page, place)
            self.untried.append(found)
            for address in form.element.xpath("@*[starts-with(name(), 'data-')]"):
                self.script_targets.add(endpoint_of(self.site, address, "POST"))


def _send_until_accepted(found):
    has_file = "file" in map(_type, found.open(found.start()).visible)
    words = ("Typed", EXISTING, "", EXISTING_TEACHER)
    for way in product(words, (False, True), FILES if has_file else [None]):
        found.typing, reader = Typing(found.user.school.site.url, *way), found.start()
        reply = _sender(found)(reader)
        if reply.status_code == 200 and not alerts(reply):
            return reader, reply
    return None


def _getter(url):
    return lambda reader: reader.get(url, status=None)


def _sender(found):
    def send(reader):
        form = found.open(reader)
        return form.send(reader, found.typing.into(form))

    return send


def _type(field):
    return field.get("type", "text") if field.tag == "input" else field.tag
