"""These are the shapes of a bank's files. docs/bank-format.md describes each key."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field
from msgspec.structs import replace

FORMAT = 2

Digits = Annotated[int, Meta(ge=0, le=10)]
Level = Literal[1, 2, 3]
Feature = Literal["unneeded", "backward", "comparison", "test", "output", "tree", "formula"]
Formula = str | int | float
Wordings = str | Annotated[list[str], Meta(min_length=1)]
"""Prose is one text, or a list of alternatives of which one is drawn."""
REWORDING = ("mistake", "row")
"""These keys of a trap's table are prose, and not steps."""


class _Spec(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class ParameterSpec(_Spec, frozen=True, omit_defaults=True):
    low: Formula | None = field(name="from", default=None)
    high: Formula | None = field(name="to", default=None)
    step: int | float = 1
    among: list[int | float | str] = []
    draw: str | None = None
    kind: Literal["number", "list", "matrix", "scores"] = "number"
    min: int | float | None = None
    max: int | float | None = None
    decimals: bool = False
    real: bool = False
    hidden: bool = False
    means: str = ""


class PictureSpec(_Spec, frozen=True):
    of: str
    rows: list[str]
    unit: str = "fit"


class ExampleSpec(_Spec, frozen=True):
    given: dict[str, object]
    answer: Formula
    traps: dict[str, Formula] = {}


class UseSpec(_Spec, frozen=True):
    use: str
    step: str = "answer"
    given: dict[str, Formula] = {}
    traps: list[str] | None = None


class PartSpec(_Spec, frozen=True):
    label: str
    among: tuple[str, ...] = ()
    places: Digits | None = None
    unit: str = ""
    bounds: tuple[Formula, Formula] | None = None


class CalculationSpec(_Spec, frozen=True):
    format: int
    title: str
    prompt: Wordings
    solution: str
    steps: dict[str, Formula | UseSpec]
    level: Level = 1
    features: list[Feature] = []
    stages: dict[str, str] = {}
    uses: dict[str, str] = {}
    functions: dict[str, str] = {}
    source: str = ""
    parameters: dict[str, ParameterSpec] = {}
    symbols: dict[str, str] = {}
    traps: dict[str, dict[str, Formula]] = {}
    slips: dict[str, dict[str, Formula]] = {}
    comparison: str = ""
    no_level: str = ""
    hints: list[str] = []
    require: list[str] = []
    draw_when: list[str] = []
    may_coincide: list[str] = []
    places: Annotated[int, Meta(ge=0, le=10)] | None = None
    digits: Digits | None = None
    tolerance: (
        Annotated[float, Meta(ge=0, le=1e12)]
        | Annotated[str, Meta(pattern=r"^[0-9]{1,2}(\.[0-9]{1,6})?%$")]
        | None
    ) = None
    least_band: Annotated[float, Meta(gt=0, le=1)] | None = None
    unit: str = ""
    names: str | list[str] | None = None
    options: str | list[str | int | float] | None = None
    option: str = ""
    figure: str = ""
    parts: (
        Literal["interval"] | Annotated[list[PartSpec], Meta(min_length=2, max_length=4)] | None
    ) = None
    ranges: bool = False
    last: Literal["", "none", "undetermined"] = ""
    choices: Annotated[list[int | float], Meta(min_length=5, max_length=5)] | None = None
    fillers: str = ""
    bounds: tuple[Formula, Formula] | None = None
    closed: dict[str, str] = {}
    picture: PictureSpec | None = None
    examples: list[ExampleSpec] = []

    @property
    def visible(self) -> list[str]:
        """A variant has these parameters, and a user can give them."""
        return [name for name, each in self.parameters.items() if not each.hidden]

    def basics(self, step: str) -> str:
        """Return the family from which a step is borrowed, if there is one."""
        inner = (family for name, family in self.uses.items() if step.startswith(f"{name}_"))
        return self.uses.get(step) or next(inner, "")


class IdeaSpec(_Spec, frozen=True):
    why: str
    true: Wordings = ""
    false: Wordings = ""
    says: Wordings = ""
    holds: str = ""
    when: str = ""
    correction: Wordings = ""
    rule: str = ""
    hint: str = ""
    source: str = ""
    applied: bool = False
    apart: list[str] = []

    def side(self, true: bool) -> str:
        """Return the key whose wordings state the idea with this truth."""
        if self.holds:
            return "says"
        return "true" if true else "false"

    def texts(self, key: str) -> list[str]:
        wordings: Wordings = getattr(self, key)
        return [wordings] if isinstance(wordings, str) else wordings

    def wordings(self, true: bool) -> list[str]:
        return self.texts(self.side(true))


class PoolSpec(_Spec, frozen=True):
    format: int
    title: str
    ideas: Annotated[dict[str, IdeaSpec], Meta(min_length=3, max_length=200)]
    stem: Wordings = ""
    level: Level = 2
    features: list[Feature] = []
    source: str = ""
    hints: list[str] = []
    parameters: dict[str, ParameterSpec] = {}
    steps: dict[str, Formula] = {}
    functions: dict[str, str] = {}
    draw_when: list[str] = []

    @property
    def visible(self) -> list[str]:
        drawn = (name for name, each in self.parameters.items() if not each.hidden)
        return ["form", "ideas", "truth", "wordings", *drawn]

    @property
    def traps(self) -> dict[str, dict[str, Formula]]:
        return {}


QuestionSpec = CalculationSpec | PoolSpec


class TrapSpec(_Spec, frozen=True):
    mistake: str = ""
    advice: str = ""
    row: str = ""


class SharedSpec(_Spec, frozen=True):
    """The questions of a bank, or of a topic, share these keys."""

    format: int | None = None
    order: list[str] = []
    digits: Digits | None = None
    parameters: dict[str, ParameterSpec] = {}
    traps: dict[str, TrapSpec] = {}
    phrases: dict[str, Wordings] = {}
    settings: list[dict[str, str]] = []
    functions: dict[str, str] = {}
    symbols: dict[str, str] = {}

    def over(self, outer: "SharedSpec") -> "SharedSpec":
        """Return these keys, together with whatever else `outer` has."""
        return SharedSpec(
            digits=outer.digits if self.digits is None else self.digits,
            parameters=outer.parameters | self.parameters,
            traps=outer.traps | self.traps,
            phrases=outer.phrases | self.phrases,
            settings=self.settings or outer.settings,
            functions=outer.functions | self.functions,
            symbols=outer.symbols | self.symbols,
        )


Percent = Annotated[float, Meta(ge=0, le=100)]


class AreaSpec(_Spec, frozen=True):
    title: str
    weight: tuple[Percent, Percent]


Count = Annotated[float, Meta(ge=0, le=35)]


class QuotaSpec(_Spec, frozen=True):
    of: list[str] = []
    has: Feature | Literal["figure", "exhibit", "worded"] | None = None
    mean: Annotated[float, Meta(ge=0.01, le=35)] | None = None
    least: Count = 0
    most: Count | None = None


class TermSpec(_Spec, frozen=True):
    means: str
    also: list[str] = []


class SectionSpec(_Spec, frozen=True):
    format: int
    title: str
    topic: str
    text: str
    source: str = ""
    teaches: list[str] = []
    formulas: list[str] = []
    questions: Annotated[list[str], Meta(max_length=5)] = []
    terms: dict[str, str | TermSpec] = {}
    values: dict[str, Formula] = {}
    symbols: dict[str, str] = {}
    functions: dict[str, str] = {}
    seed: int = 0


SectionName = Annotated[str, Meta(pattern=r"^[a-z0-9][a-z0-9-]{0,59}$")]


class BankSpec(SharedSpec, frozen=True):
    course: dict[str, Annotated[list[SectionName], Meta(max_length=50)]] = {}
    areas: dict[str, AreaSpec] = {}
    quotas: Annotated[list[QuotaSpec], Meta(max_length=50)] = []
    groups: dict[str, list[str]] = {}

    def over(self, outer: SharedSpec) -> SharedSpec:
        """How one bank rounds its answers never depends on another."""
        return super().over(replace(outer, digits=None))


class TopicSpec(SharedSpec, frozen=True):
    title: str = ""
    area: str = ""
    beyond_exam: bool = False
    source: str = ""
    lesson: str = ""
    formulas: dict[str, str] = {}
