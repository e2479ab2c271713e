"""An outline is what all the sheets share. The key holds it, so that sheets can be added."""

from typing import Literal, get_args

from msgspec import Struct

from srmdrill.bank.slots import Slot

FileFormat = Literal["pdf", "html", "md"]
FORMATS: tuple[str, ...] = get_args(FileFormat)


class Printing(Struct, frozen=True, omit_defaults=True):
    format: FileFormat = "pdf"
    paper: Literal["letter", "a4"] = "letter"
    duplex: bool = False
    grid_only: bool = False
    separate: bool = False


class Outline(Struct, frozen=True, omit_defaults=True):
    slots: list[Slot]
    date: str = ""
    instructions: str = ""
    tables: bool = False
    printing: Printing = Printing()
