"""What the readers share: import limits, text decoding, and remarks on what was left out."""

import re
import unicodedata
from dataclasses import dataclass
from typing import IO, Literal, NamedTuple

import webencodings
from marshmallow import ValidationError

from app.core.errors import Invalid, TooLarge
from engines.messages import Message

MEGABYTE = 1024 * 1024
TOO_MANY = {
    "questions": Message(
        "file_too_many_questions", "The file has more than {most:,} questions. Split it."
    ),
    "rows": Message("file_too_many_rows", "The file has more than {most:,} rows. Split it."),
}
HAS_NUL = Message(
    "file_has_nul",
    "The file holds NUL bytes, so it is not UTF-8 text. "
    "Save it as UTF-8 (in Excel: CSV UTF-8, or XLSX).",
)


@dataclass(frozen=True)
class ImportLimits:
    import_max_bytes: int = 32 * MEGABYTE
    import_max_unpacked_bytes: int = 64 * MEGABYTE
    import_max_entries: int = 50_000
    """Questions in a bank, or filled rows in a sheet."""
    import_max_columns: int = 256
    import_max_depth: int = 100
    """How deeply XML and HTML elements may nest."""
    import_max_text_chars: int = 200_000
    """One text with its markup, not counting embedded images."""
    import_max_image_bytes: int = 5 * MEGABYTE

    def check_size(self, data: bytes) -> None:
        if len(data) > self.import_max_bytes:
            most = megabytes(self.import_max_bytes)
            raise TooLarge(
                Message("file_too_large", "The file is larger than {most}. Split it.", most=most)
            )

    def check_count(self, count: int, things: Literal["questions", "rows"]) -> None:
        if count > self.import_max_entries:
            raise TooLarge(TOO_MANY[things].format(most=self.import_max_entries))


class File(NamedTuple):
    """An upload or a download."""

    name: str
    data: bytes

    @classmethod
    def named(cls, title: str, ending: str, data: bytes) -> "File":
        """Name a file after a title, without characters that are unsafe in a header or a path."""
        words = re.sub(r"[^\w(),+-]+", " ", tidy(title))[:80].strip(" -")
        return cls(f"{words or 'export'}.{ending}", data)


class Remark(NamedTuple):
    """A note for a file's author, with the place in the file that it is about."""

    where: str
    reason: str


class Unreadable(Exception):
    """One question or row cannot be imported. The rest of the file still can."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason

    @classmethod
    def of(cls, error: ValidationError) -> "Unreadable":
        return cls(Invalid.fields(error.messages).message)


def megabytes(size: int) -> str:
    return f"{size / MEGABYTE:.3g} MB"


def read_limited(file: IO[bytes], limits: ImportLimits) -> bytes:
    """Read a file, but stop and raise TooLarge as soon as it exceeds the size limit."""
    data = file.read(limits.import_max_bytes + 1)
    limits.check_size(data)
    return data


def text_of(data: bytes) -> str:
    """The text of a Unicode file, with every line ending in a plain newline."""
    try:
        text: str = webencodings.decode(data, "utf-8", errors="strict")[0]
    except UnicodeDecodeError as error:
        before = error.object[: error.start]
        line = before.count(b"\n") + before.count(b"\r") - before.count(b"\r\n") + 1
        problem = Message(
            "file_not_utf8",
            "Line {line} is not UTF-8 text. Save it as UTF-8 (in Excel: CSV UTF-8, or XLSX).",
            line=line,
        )
        raise Invalid(problem, {"line": line}) from None
    if "\0" in text:
        raise Invalid(HAS_NUL)
    # Files that were joined end to end have a byte-order mark in the middle.
    return re.sub("\r\n?", "\n", text).replace("\ufeff", "")


def tidy(text: str) -> str:
    """Compose accents and replace no-break spaces, so that texts that look equal are equal."""
    if text.isascii():
        return text
    # Composing takes quadratic time on a pile of accents, so it goes a word at a time.
    composed = re.sub(r"\S{1,200}", lambda word: unicodedata.normalize("NFC", word[0]), text)
    return composed.replace("\xa0", " ")


def quoted(text: str, longest: int = 40) -> str:
    """The start of an author's text, for a message."""
    words = " ".join(text[: 4 * longest].split())
    return f"“{words}”" if len(words) <= longest else f"“{words[:longest]}…”"
