"""A form in a browser tab that stays open, without a browser."""

from io import BytesIO
from urllib.parse import urljoin

from werkzeug.datastructures import MultiDict

BUTTONS = "//form[@method='post']//button[not(@type='button')]"


class OpenForm:
    """The form that one button of a page sends. It holds what the page held when it was opened."""

    def __init__(self, reply, button):
        [self.element] = button.xpath("ancestor::form")
        self.label = " ".join(button.text_content().split())
        action = button.get("formaction") or self.element.get("action") or ""
        self.url = urljoin(reply.request.full_path, action)
        self.button = {button.get("name"): button.get("value")} if button.get("name") else {}
        self.values = MultiDict(
            # A browser drops the line break that opens a text area.
            (name, value.removeprefix("\n").replace("\n", "\r\n"))
            for name, value in self.element.form_values()
        )

    @classmethod
    def all_on(cls, reply):
        page = getattr(reply, "page", None)
        return [] if page is None else [cls(reply, button) for button in page.xpath(BUTTONS)]

    @classmethod
    def labelled(cls, reply, label):
        return next(form for form in cls.all_on(reply) if form.label == label)

    @property
    def visible(self):
        return self.element.xpath(".//*[@name][not(self::button or @type='hidden' or @readonly)]")

    def send(self, reader, typed=None, status=None, **options):
        """A file is typed as (name, bytes)."""
        data = self.values.to_dict(flat=False) | self.button
        for name, value in (typed or {}).items():
            data[name] = (BytesIO(value[1]), value[0]) if isinstance(value, tuple) else value
        return reader.open("POST", self.url, status, data=data, **options)


def alerts(reply):
    return " ".join(
        " ".join(alert.text_content().split()) for alert in reply.page.xpath("//*[@role='alert']")
    )


def end_sessions(school):
    ended = "DELETE FROM iam_tokens WHERE purpose = 'session' AND organization_id = :id"
    school.site.sql(ended, id=school.id)
