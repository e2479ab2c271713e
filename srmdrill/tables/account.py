"""What the instructor is told about how a table was read."""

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
