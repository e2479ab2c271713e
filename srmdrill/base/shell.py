"""Commands that we suggest are written so that the user's own shell takes them."""

import re
import shlex
import sys
from collections.abc import Iterable
from textwrap import wrap


def spelled(words: Iterable[str]) -> str:
    return " ".join(map(_for_windows, words)) if sys.platform == "win32" else shlex.join(words)


def _for_windows(word: str) -> str:
    """Double quotes are the only ones that cmd and PowerShell share."""
    if re.fullmatch(r"[\w:/\\.-]+", word):
        return word
    return '"' + re.sub(r"\\+$", r"\g<0>\g<0>", word).replace('"', '""') + '"'


def folded(line: str, width: int) -> str:
    """Continue a long command over lines. Windows' shells share no way to do that."""
    if sys.platform == "win32":
        return line
    whole = re.sub(r"""(['"]).*?\1""", lambda quoted: quoted[0].replace(" ", "\0"), line)
    parts = wrap(whole, width, break_long_words=False, break_on_hyphens=False)
    return " \\\n    ".join(_cut(part, width) for part in parts).replace("\0", " ")


def _cut(part: str, width: int) -> str:
    """A long word continues at the margin, where the shell joins it again unless it is quoted."""
    return part if "'" in part else "\\\n".join(wrap(part, width))
