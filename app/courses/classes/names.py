"""Students' names: the order of a class register, and telling two with one name apart."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from app.core.ordering import SortKey, natural_key

Student = TypeVar("Student")

# Such as the "(B)" that a teacher adds to the second of two equal names.
IN_BRACKETS = re.compile(r"\([^()]*\)")


def in_register_order(
    students: Iterable[Student], id_and_name: Callable[[Student], tuple[str, str]]
) -> list[Student]:
    """Sort by roll number if every id is a number, and otherwise by name."""
    students = list(students)
    is_numbered = all(id_and_name(student)[0].isdecimal() for student in students)

    def key(student: Student) -> tuple[SortKey, SortKey]:
        id, name = id_and_name(student)
        return () if is_numbered else _name_key(name), natural_key(id)

    return sorted(students, key=key)


def distinct_labels(names: Mapping[str, str]) -> dict[str, str]:
    """A label for each id: its name, followed by the id where two names are the same."""
    uses = Counter(map(natural_key, names.values()))
    return {
        id: f"{name} ({id})" if uses[natural_key(name)] > 1 else name for id, name in names.items()
    }


def plain_words(name: str) -> set[str]:
    """The words of a name without accents or case, so that different lists can be compared."""
    signs = unicodedata.normalize("NFKD", IN_BRACKETS.sub(" ", name).casefold().replace("đ", "d"))
    return {"".join(filter(str.isalnum, word)) for word in signs.split()} - {""}


def _name_key(name: str) -> SortKey:
    """Sort by the last word first, which is a Vietnamese given name, or an English surname.

    "Smith, Ann" already starts with that word.
    """
    words = () if "," in name else natural_key(IN_BRACKETS.sub(" ", name))
    return words[-1:] + natural_key(name.replace(",", " "))
