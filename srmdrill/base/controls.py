"""No bank, roster or typed answer may put control characters on a screen or a page."""

import re

CONTROLS = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    return CONTROLS.sub("\ufffd", text)
