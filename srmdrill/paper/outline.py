"""An outline is what all the sheets share. The key holds it, so that sheets can be added."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from srmdrill.bank.slots import Slot

FileFormat = Literal["pdf", "html", "md"]
FORMATS: tuple[str, ...] = get_args(FileFormat)
USUAL_SIZE, LARGE_PRINT, LARGEST = 11, 18, 28
"""These are sizes of type, in points."""


class Printing(Struct, frozen=True, omit_defaults=True):
    format: FileFormat = "pdf"
    paper: Literal["letter", "a4"] = "letter"
    duplex: bool = False
    grid_only: bool = False
    separate: bool = False
    bubbles: bool = False
    questions_in_key: bool = False
    font_size: Annotated[int, Meta(ge=USUAL_SIZE, le=LARGEST)] = USUAL_SIZE


class Outline(Struct, frozen=True, omit_defaults=True):
    slots: list[Slot]
    date: str = ""
    instructions: str = ""
    tables: bool = False
    printing: Printing = Printing()
    vary_tasks: bool = False
