"""A grade says what one answer was, and what it shows."""

from typing import Literal

from msgspec import Struct

Verdict = Literal["correct", "trapped", "wrong", "unreadable", "blank"]
Near = Literal["", "places", "separator", "scale", "percent", "rounding"]

UNEXPLAINED = "That is not the answer, and no usual mistake gives it."


class Grade(Struct, frozen=True, omit_defaults=True, gc=False):
    verdict: Verdict
    value: str | None
    """This is how the answer was read."""
    traps: list[str]
    """For statements, these are the ideas that the learner has backwards."""
    feedback: str
    """Except on statements, it never gives the answer away, so a second try is worth having."""
    double: bool = False
    """The traps were made together. Otherwise any one of them explains the answer."""
    near: Near = ""
    """It says how a wrong answer is nearly right."""

    @property
    def costs_no_try(self) -> bool:
        return self.verdict == "unreadable" or self.near in ("places", "separator", "scale")


class SkillsShown(Struct, frozen=True):
    """An answer shows nothing about a skill that is in none of these lists."""

    held: list[str] = []
    missed: list[str] = []
    suspected: list[str] = []
    """One of these was missed, but the answer does not show which."""
