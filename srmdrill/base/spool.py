"""Large output waits on disk, so that memory does not grow with it."""

from collections.abc import Iterator
from tempfile import SpooledTemporaryFile
from weakref import finalize

_IN_MEMORY = 4_000_000


class Spool:
    """A spool gives pieces of bytes back in order. Its file has no name, and goes when it does."""

    def __init__(self) -> None:
        self._file, self._ends = SpooledTemporaryFile(_IN_MEMORY), [0]  # noqa: SIM115
        finalize(self, self._file.close)

    def write(self, piece: bytes) -> None:
        self._file.seek(self._ends[-1])
        self._ends.append(self._ends[-1] + self._file.write(piece))

    def later(self, i: int) -> Iterator[bytes]:
        """Yield one piece, which is not read until it is wanted."""
        self._file.seek(self._ends[i])
        yield self._file.read(self._ends[i + 1] - self._ends[i])

    def __iter__(self) -> Iterator[bytes]:
        return (piece for i in range(len(self._ends) - 1) for piece in self.later(i))
