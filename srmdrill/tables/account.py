"""What the instructor is told about how a table was read."""

from collections.abc import Sequence

from msgspec import Struct


class PassedOver(Struct, frozen=True):
    row: int
    reason: str


class Account(Struct, frozen=True):
    """How the columns were used, and each row that was not taken but could be a student's."""

    read: str
    """This is what the table held, as in "3 students"."""
    file: str
    notes: list[str]
    passed_over: list[PassedOver]

    @property
    def summary(self) -> str:
        return " ".join([f"Read {self.read} from {self.file}.", *self.notes])

    def lines(self) -> list[str]:
        return [self.summary, *(f"Row {each.row}: {each.reason}" for each in self.passed_over)]


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(items: Sequence[str], most: int = 8) -> str:
    shown = [*items[:most], f"{len(items) - most:,} more"] if len(items) > most + 1 else items
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def quoted(text: str, most: int = 30) -> str:
    return repr(text if len(text) <= most else text[: most - 3] + "...")
