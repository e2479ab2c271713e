"""`key.json` holds every sheet's questions, with all that marking needs."""

import re
from collections.abc import Iterator
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import UNSET, Meta, Raw, Struct, UnsetType
from msgspec.structs import asdict, replace

from srmdrill.base.errors import SrmdrillError, Unreadable
from srmdrill.base.spool import Spool
from srmdrill.paper.bubbles import Bubble
from srmdrill.paper.outline import Outline
from srmdrill.questions.posed import Posed
from srmdrill.tables.students import Student, simplified

FORMAT = 3
MAX_BYTES = 1_000_000_000

IDENTIFYING = {"id": "id", "email": "e-mail", "login": "username", "canvas_id": "Canvas id"}
"""No two people share these fields of a `Student`. Each is given with its name in words."""

_PNG = re.compile(rb'"png": ?"([^"]*)"')
_PLACEHOLDER = b'"document": 0'


class Sheet(Struct, frozen=True, omit_defaults=True):
    code: str
    student: str | None
    questions: Annotated[list[Posed], Meta(min_length=1)]
    roster: Student | None = None
    """This is the student's row of the roster."""
    earlier: list[Student] = []
    """Marking still recognizes the student's rows of earlier rosters."""
    replaces: str = ""
    """A make-up has the code of its student's first sheet here."""

    @property
    def owner(self) -> Student | None:
        return replace(self.roster or Student(), name=self.student) if self.student else None

    @property
    def identities(self) -> list[Student]:
        return [*self.earlier, self.owner] if self.owner else []


def filled(student: Student, other: Student) -> Student:
    """Return the student, with any detail that they lack taken from `other`."""
    return replace(other, **{field: x for field, x in asdict(student).items() if x})


def file_stem(name: str | None, code: str) -> str:
    """Name a file for one student, such as `ada-okafor-tkbn`."""
    return "-".join(simplified(f"{(name or '')[:40]} {code[:10]}").split())


class Key(Struct, frozen=True):
    format: int
    sheets: Annotated[list[Sheet], Meta(min_length=1)]
    title: str = "Worksheet"
    seed: int | str | None = None
    images: dict[str, str] = {}
    """Each image is stored once, in Base64. A question's document has its name in its place."""
    outline: Outline | None = None
    has_own_codes: bool = True
    """This says whether a sheet's code shows which set it is from."""
    banks: list[str] = []
    """These paths lead from the key's folder to its banks. There are none for ours alone."""
    bubbles: list[Bubble] | UnsetType = UNSET
    """These are the bubbles on every sheet's answer pages, if it has any."""
    bubbles_paper: str | UnsetType = UNSET
    id_bubbles: list[Bubble] | UnsetType = UNSET
    own_bubbles: dict[str, list[Bubble]] | UnsetType = UNSET
    """A later sheet that did not fit the set's bubbles has its own, under its code."""

    @property
    def originals(self) -> list[Sheet]:
        """These are the sheets that are not make-ups, so there is one for each student."""
        return [sheet for sheet in self.sheets if not sheet.replaces]

    def sheets_of(self, sheet: Sheet) -> list[Sheet]:
        """Return the first sheet of this sheet's student, and then their make-ups."""
        first = sheet.replaces or sheet.code
        return [each for each in self.sheets if first in (each.code, each.replaces)]

    def shown(self, sheet: Sheet) -> list[Posed]:
        """Return the sheet's questions, with their images put back."""

        def image(name: re.Match[bytes]) -> bytes:
            return _png_field(self.images.get(name[1].decode(), ""))

        return [replace(x, document=Raw(_PNG.sub(image, x.document))) for x in sheet.questions]


class KeyWriter:
    """This takes each sheet as it is made, so that a large key is never whole in memory."""

    def __init__(self, key: Key) -> None:
        self.key, self._sheets = replace(key, format=FORMAT, images=dict(key.images)), Spool()
        self._joint = b""
        for sheet in key.sheets:
            self.add(sheet)

    def add(self, sheet: Sheet) -> None:
        """Each field has a line of its own, so that it is easy to edit, and so has a document."""
        bare = [replace(x, document=Raw(b"0")) for x in sheet.questions]
        start, *rest = _laid_out(replace(sheet, questions=bare)).split(_PLACEHOLDER)
        documents = (_PNG.sub(self._named, x.document) or b"null" for x in sheet.questions)
        parts = (b'"document": ' + x + after for x, after in zip(documents, rest, strict=True))
        self._sheets.write(b"".join([self._joint, start, *parts]))
        self._joint = b",\n"

    def _named(self, image: re.Match[bytes]) -> bytes:
        name = content = image[1].decode()
        if content not in self.key.images:
            self.key.images[name := sha256(image[1]).hexdigest()[:16]] = content
        return _png_field(name)

    def __iter__(self) -> Iterator[bytes]:
        start, end = _laid_out(replace(self.key, sheets=[])).split(b"[]", 1)
        return chain([start, b"[\n"], self._sheets, [b"\n]", end, b"\n"])


def _png_field(text: str) -> bytes:
    return b'"png":' + msgspec.json.encode(text)


def _laid_out(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=1)


class _Versioned(Struct):
    format: int


def read_key(path: Path) -> Key:
    _tidy_answers(key := key_as_written(path), path)
    return key


def key_as_written(path: Path) -> Key:
    """Read a key without reading its answers, which is much of the time that it takes."""
    if path.stat().st_size > MAX_BYTES:
        raise SrmdrillError(f"{path} is over {MAX_BYTES // 10**6:,} MB, too large to be a key.")
    data = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
    try:
        version = msgspec.json.decode(data, type=_Versioned).format
        if not 1 <= version <= FORMAT:
            raise SrmdrillError(
                f"{path} has format {version}, but we read up to {FORMAT}. Upgrade srmdrill."
            )
        if version < FORMAT:
            from srmdrill.paper.old_keys import upgraded

            data = upgraded(data)
        key = msgspec.json.decode(data, type=Key)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise SrmdrillError(
            f"{path} is not a sound key file ({error}). Give the key.json that `worksheet` wrote "
            "before the responses. If you edit it, keep answers in quotes and save it as UTF-8."
        ) from None
    if len({len(sheet.questions) for sheet in key.sheets}) > 1:
        raise SrmdrillError(
            f"The sheets in {path} differ in length. Restore the missing questions."
        )
    if len({sheet.code for sheet in key.sheets}) < len(key.sheets):
        raise SrmdrillError(f"Two sheets in {path} have one code. Remove the copy.")
    if lost := {x.replaces for x in key.sheets} - {"", *(x.code for x in key.originals)}:
        raise SrmdrillError(
            f"{path} has a make-up for sheet {min(lost)}, but not that sheet. Restore it."
        )
    return key


def _tidy_answers(key: Key, path: Path) -> None:
    """An instructor may correct an answer by hand, and write it in any way that can be typed."""
    from srmdrill.grading.grader import kind_of

    for sheet in key.sheets:
        for i, question in enumerate(sheet.questions):
            try:
                sheet.questions[i] = replace(question, **kind_of(question).tidied())
            except Unreadable as error:
                place = f"question {i + 1} of sheet {sheet.code} in {path}"
                raise SrmdrillError(f"The answer to {place} cannot be read. {error}") from None
