"""Typst's fonts are checked to cover the text that they are to set."""

import json
from collections.abc import Iterable, Iterator

import msgspec
import typst

from srmdrill.base.errors import SrmdrillError

_PROBE = b'#set text(font: "Libertinus Serif")\n#json(bytes(sys.inputs.text))'
_SURELY_COVERED = frozenset("●○²×≈−⋯≤≥≠αβηλμφρσθ")


class Fonts:
    """This holds the built-in fonts, and the system's too once a character needs them."""

    def __init__(self) -> None:
        self.loaded = typst.Fonts(include_system_fonts=False)
        self._has_system_fonts = False
        self._covered = set(_SURELY_COVERED)

    def cover(self, text: str, source: object) -> None:
        """Text that no font can draw is refused, with the phrase in `source` that holds it."""
        new = {each for each in set(text) - self._covered if not each.isascii()}
        if not new or self._can_draw(new):
            self._covered |= new
        elif not self._has_system_fonts:
            self.loaded, self._has_system_fonts = typst.Fonts(), True
            self.cover(text, source)
        else:
            missing = next((x for x in sorted(new) if not self._can_draw(x)), min(new))
            phrases = (each for each in _strings(msgspec.to_builtins(source)) if missing in each)
            phrase = next(phrases, missing)
            where = "a figure" if phrase.startswith("<svg") else repr(phrase[:60])
            raise SrmdrillError(
                f"No font here can print {missing!r} (U+{ord(missing):04X}) in {where}. "
                "Install a font for that script, such as a Noto font, or use --format html."
            )

    def _can_draw(self, characters: Iterable[str]) -> bool:
        """PDF/A forbids a missing glyph, so Typst fails where it would otherwise draw a box."""
        inputs = {"text": json.dumps(" ".join(characters))}
        try:
            typst.compile(_PROBE, font_paths=self.loaded, sys_inputs=inputs, pdf_standards="a-2b")
        except typst.TypstError:
            return False
        return True


def _strings(data: object) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list | tuple):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _strings(item)
