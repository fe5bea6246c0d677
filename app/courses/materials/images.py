"""Stores a course's images, and finds those that a text shows."""

import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import unquote

from sqlalchemy import select

from app.core.collections import first_repeat
from app.core.errors import Invalid
from app.core.runtime import Db
from app.courses.curriculum.models import Image
from app.courses.curriculum.parts import Fields, without_nulls
from engines.messages import Message

# Markdown's two ways to write an address: in angle brackets, or without spaces.
ADDRESS = re.compile(r"<image:([^<>\n]{1,2000})>|image:((?:[^\s()]|\([^\s()]*\)){1,2000})")


def save_images(db: Db, course_id: str, images: Sequence[Fields]) -> None:
    if twice := first_repeat(image["name"] for image in images):
        problem = Message("image_twice", "The image name {name!r} is used twice.", name=twice)
        raise Invalid(problem, {"name": twice})
    db.upsert_many(Image, images, course_id=course_id)


def read_images(db: Db, course_id: str, *conditions: Any) -> list[dict[str, str]]:
    rows = select(Image).filter_by(course_id=course_id).where(*conditions).order_by(Image.name)
    return [without_nulls(image, "name", "media_type", "data") for image in db.scalars(rows)]


def names_in(content: Any) -> set[str]:
    """The images that a text shows, or any text in a question or a package."""
    if isinstance(content, str):
        return {unquote(spaced or bare) for spaced, bare in ADDRESS.findall(content)}
    parts = content.values() if isinstance(content, dict) else content
    return set().union(*map(names_in, parts)) if isinstance(content, dict | list) else set()
