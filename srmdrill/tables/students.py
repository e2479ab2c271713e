"""Who a student is, and what only stands in for a name or an id."""

import re
import unicodedata
from functools import lru_cache
from itertools import filterfalse

from msgspec import Struct

_NO_NAME = re.compile(
    r"|n a|k a|none|unknown|no name|anonym(?:ous|e|o)?(?: user)?|inconnu|unbekannt|desconocido"
)
_NO_ID = re.compile(
    r"[0 ]+|x+|n ?[adc]|k ?a|s ?[no]|nil|null|nan|no|nope|tb[acd]|idk|missing|blank|empty|pending"
    r"|forgot(?:ten)?|guest|auditor|keine?|aucune?|neant|ningun[oa]?|(?:none|no ?e?mail) .*"
)
_NOT_A_STUDENT = re.compile(
    r"points(?: possible)?|date|student test|test student|.* previewuser|key|answer key(?: \w)?"
    r"|(?:grand )?totals?(?: students)?(?: \d+)?(?: students)?|count(?: \d+)?|\d+ students"
    r"|(?:class |overall |group )?(?:average|mean|median|scoring)|moyenne(?: \w+)?|summe"
    r"|(?:gesamt|gruppen)?durchschnitt|promedio(?: \w+)?|puntos posibles|points possibles"
)
_STAFF = re.compile(
    r"ta|(?:teaching )?assistant|(?:non editing )?teacher|instructor|tutor|grader|observer"
    r"|designer|auditor|guest|enseignante?|trainer(?: in)?|dozent(?:in)?|profesora?"
)


class Student(Struct, frozen=True, omit_defaults=True):
    name: str = ""
    id: str = ""
    email: str = ""
    login: str = ""
    canvas_id: str = ""
    section: str = ""

    @lru_cache(100_000)  # noqa: B019 - Equal students share a result, and the cache is bounded.
    def identifiers(self) -> tuple[tuple[str, str], ...]:
        """List them surest first, without the leading zeros that spreadsheets drop."""
        accounts = [("account", self.email), ("account", self.login)]
        ids = [("id", self.id), *accounts, ("canvas", self.canvas_id)]
        found = [(kind, x.casefold().lstrip("0")) for kind, x in ids if real_id(x)]
        words = name_words(self.name)
        return (*found, ("name", words)) if words else (*found,)


def simplified(text: str) -> str:
    """Give the words in lower case, with no accents or punctuation."""
    if not text.isascii():
        text = "".join(filterfalse(unicodedata.combining, unicodedata.normalize("NFKD", text)))
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def name_words(name: str) -> str:
    """The result is the same for "Lee, Ann" and "ann lee"."""
    return " ".join(sorted(simplified(name).split()))


def real_name(text: str) -> str:
    """A placeholder counts as empty, but Na, Nil and Null are real names."""
    return "" if _NO_NAME.fullmatch(simplified(text)) else text


def real_id(text: str) -> str:
    """In an id, a login or an address, a placeholder such as N/A or "not sure" counts as empty."""
    if not text or (text.isdigit() and text.strip("0")):
        return text
    words = simplified(text)
    remark = " " in text and not re.search(r"[\d@]", text)
    return "" if remark or _NO_NAME.fullmatch(words) or _NO_ID.fullmatch(words) else text


def is_bookkeeping(name: str) -> bool:
    """Exports and instructors give such names to rows that are nobody's."""
    return _NOT_A_STUDENT.fullmatch(simplified(name)) is not None


def is_staff(role: str) -> bool:
    return _STAFF.fullmatch(simplified(role[:40])) is not None
