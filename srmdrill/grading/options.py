"""One of several worded options as an answer."""

import re
from decimal import Decimal
from typing import Any

from srmdrill.base.errors import Unreadable
from srmdrill.base.names import LETTERS
from srmdrill.grading.kinds import Kind, Reading

_IDLE_COMMA = re.compile(r"(?<=\d),(?=\d{3}\b)|,(?= ?[A-Za-z]{2})")
_ARTICLE = re.compile(r"^\s*(?:an?|the) ", re.IGNORECASE)
_NUMBER = re.compile(r"(-?\d{1,30}(?:\.\d{1,30})?)(%?)")


class Option(Kind):
    is_worded = True

    def read(self, text: str) -> Reading:
        if text.strip() in self.record.choices and text.strip() not in LETTERS:
            return Reading(text.strip())
        return super().read(text)

    def read_value(self, text: str) -> Reading:
        for form in (_bare, _without_article):
            found = [choice for choice in self.record.choices if form(choice) == form(text)]
            if len(found) == 1:
                return Reading(found[0])
        raise Unreadable("That is not one of the choices. Copy one word for word.")

    def tidied(self) -> dict[str, Any]:
        return {"answer": self.read(self.record.answer).value}

    def named(self, value: str) -> str:
        return "that"

    def restored(self, cell: str) -> str:
        """The choice 0.50 is stored as 0.5."""
        number = _number(cell)
        alike = [x for x in self.record.choices if number is not None and _number(x) == number]
        return alike[0] if len(alike) == 1 else cell


def _number(text: str) -> Decimal | None:
    found = _NUMBER.fullmatch(text)
    return Decimal(found[1]).scaleb(-2 * len(found[2])) if found else None


def _bare(text: str) -> str:
    return "".join(_IDLE_COMMA.sub("", text[:10_000]).casefold().split()).rstrip(".")


def _without_article(text: str) -> str:
    return _bare(_ARTICLE.sub("", text))
