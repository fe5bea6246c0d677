"""The order in which people expect to find names and titles in a list."""

import re
import unicodedata
from functools import lru_cache

# For each word, its letters and then its tones.
SortKey = tuple[tuple[str, str], ...]

# In the order of a Vietnamese dictionary: à, ả, ã, á, ạ.
TONES = "\u0300\u0309\u0303\u0301\u0323"
# ă, â, đ, ê, ô, ơ and ư are letters of their own. These signs sort after "z", which puts each of
# those letters after every word that has the plain letter.
OWN_LETTERS = str.maketrans({"\u0306": "{", "\u0302": "|", "\u031b": "}", "đ": "d{"})
NUMBER = re.compile("0*([0-9]+)")


def natural_key(text: str) -> SortKey:
    """Ignores case, puts 2 before 10, and follows the Vietnamese alphabet.

    That alphabet keeps the order of the English one, so the key serves both languages.
    """
    return tuple(map(_word_key, text.split()))


@lru_cache(maxsize=4096)
def _word_key(word: str) -> tuple[str, str]:
    signs = unicodedata.normalize("NFD", word.casefold()).translate(OWN_LETTERS)
    letters = "".join(sign for sign in signs if not unicodedata.combining(sign))
    tones = "".join(str(TONES.index(sign)) for sign in signs if sign in TONES)
    return NUMBER.sub(lambda number: f"{len(number[1]):03}{number[1]}", letters), tones
