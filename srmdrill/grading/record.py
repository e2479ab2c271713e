"""A record is a question as plain data, which is all that is needed to grade an answer."""

from decimal import Decimal
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from srmdrill.base.names import topic_of
from srmdrill.grading.slips import COMMON_SLIPS

_Decimal = Annotated[str, Meta(pattern=r"^-?[0-9]{1,1000}(\.[0-9]{1,30})?$")]
Interval = tuple[_Decimal, _Decimal]
NONE_OF_THESE = "None of these"
UNDETERMINED = "cannot be determined"
LAST_CHOICES = {
    "none": NONE_OF_THESE,
    "undetermined": f"It {UNDETERMINED} from the information given",
}
CROWDED_PERCENT = 20
"""Many guesses and typing errors land this close to a key, so a match there proves less."""
MAX_POINTS = 1_000
Points = Annotated[int, Meta(gt=0, le=MAX_POINTS)] | Annotated[float, Meta(gt=0, le=MAX_POINTS)]


def reach(band: Interval) -> Decimal:
    """Return how far a band goes to either side of its middle."""
    return ((Decimal(band[1]) - Decimal(band[0])) / 2).normalize()


def joined(parts: list[str]) -> str:
    """Write an answer of several parts. Numbers alone go in brackets."""
    text = ", ".join(parts)
    return text if any(part[0].isalpha() for part in parts) else f"({text})"


class Part(Struct, frozen=True, omit_defaults=True, gc=False):
    """A part of an answer is a rounded number, or else one of the words in `among`."""

    label: str
    places: int | None = None
    accept: Interval | None = None
    unit: str = ""
    among: tuple[str, ...] = ()


class Statement(Struct, frozen=True, omit_defaults=True, gc=False):
    idea: str
    text: str
    true: bool
    source: str
    why: str
    correction: str
    """This is a true wording of the idea, if the statement is false."""
    rule: str = ""
    """This states the idea in general, if the statement is about drawn values."""


class Stage(Struct, frozen=True, gc=False):
    """A stage is a result that a person writes down on the way to the answer."""

    label: str
    value: str


class Slip(Struct, frozen=True, array_like=True, gc=False):
    """One of the `COMMON_SLIPS` leads to this value."""

    name: str
    value: str
    stage: str = ""
    """This is the label of the stage at which the learner stopped."""
    mistake: str = ""
    """A family words its own slips, which are all tracked as `OWN_SLIP`."""


NO_LEVEL = "none"
"""This is the answer where a test rejects at none of the levels asked about."""


class Record(Struct, frozen=True, omit_defaults=True, gc=False):
    """Answers and trap values are strings, so that no digit is lost."""

    id: str
    parameters: dict[str, Any]
    prompt: str
    answer: str
    traps: dict[str, str]
    solution: str
    kind: Literal["number", "names", "option", "parts", "statements"]
    area: str | UnsetType | None = UNSET
    level: int | UnsetType = UNSET
    output: bool | UnsetType = UNSET
    stages: tuple[Stage, ...] = ()
    choices: tuple[str, ...] = ()
    letter: str = ""
    places: int | None = None
    accept: Interval | None = None
    """These are the least and the greatest right value of a rounded number."""
    unit: str = ""
    names: tuple[str, ...] = ()
    """These names can be listed, where the answer is a set."""
    parts: tuple[Part, ...] = ()
    interval: bool = False
    """The two parts are the limits of an interval."""
    ranges: bool = False
    """Any choices are ranges, in one of which the answer lies."""
    last: Literal["", "none", "undetermined"] = ""
    """Any choices end with a fixed one, which may be right."""
    asks_level: bool = False
    """It asks for the smallest level at which a test rejects, so "none" can be typed."""
    statements: tuple[Statement, ...] = ()
    figures: int = 0
    title: str = ""
    mistakes: dict[str, str] = {}
    """Each trap has a phrase that follows "you" or "they", and says what the learner did."""
    bands: dict[str, Interval] = {}
    """Each trap's value has a band, as the answer has `accept`."""
    doubles: dict[str, tuple[str, str]] = {}
    """Each value that only one pair of traps gives is listed with that pair."""
    slips: tuple[Slip, ...] = ()
    workings: dict[str, str] = {}
    """The answer and each trap's value have the working that leads to them."""
    local: tuple[str, ...] = ()
    """These traps belong to the question's topic, and not to the whole bank."""
    points: Points = 1
    area_title: str = ""
    """Only a key file sets this and `points`."""

    @property
    def tries(self) -> int:
        """Statements get one try, since their feedback gives the answer away."""
        return 1 if self.statements else 2

    @property
    def skills(self) -> list[str]:
        """Return the traps or ideas that it tests, under the names that progress tracks."""
        return [*map(self.skill_name, self.traps), *(each.idea for each in self.statements)]

    def mistake(self, trap: str) -> str:
        """Word one of its traps, or a common slip."""
        return self.mistakes.get(trap) or COMMON_SLIPS.get(trap, [""])[0]

    def skill_name(self, trap: str) -> str:
        """Return the name under which a trap is tracked. Two topics' own traps never share one."""
        return f"{topic_of(self.id)}/{trap}" if trap in self.local else trap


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
