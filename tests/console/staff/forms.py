"""Sending a page's own form, as a browser would, without a browser."""

from urllib.parse import urljoin

from werkzeug.datastructures import MultiDict


def press(reader, reply, label, changes=None, status=200):
    """Presses the first button with this label. A change of None unticks a box."""
    button = reply.page.xpath("//button[normalize-space() = $label]", label=label)[0]
    [form] = button.xpath("ancestor::form")
    fields = MultiDict()
    for name, value in form.form_values():
        # A browser drops the line break that opens a text area.
        fields.add(name, value.removeprefix("\n").replace("\n", "\r\n"))
    if button.get("name"):
        fields[button.get("name")] = button.get("value")
    for name, value in (changes or {}).items():
        assert name in form.inputs, f"The form has no field {name}."
        fields.setlist(name, [] if value is None else value if isinstance(value, list) else [value])
    url = urljoin(reply.request.full_path, button.get("formaction") or form.get("action") or "")
    return reader.post(url, fields.to_dict(flat=False), status)
