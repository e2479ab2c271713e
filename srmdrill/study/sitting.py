"""Storing every change to a quiz or a paper, so that any process can take it up."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

import msgspec

from srmdrill.base.errors import ProgressUnavailable
from srmdrill.study.learner import Learner
from srmdrill.study.machine import Machine, Now
from srmdrill.study.store import Kind, Store

M = TypeVar("M", bound=Machine[Any])
P = ParamSpec("P")
T = TypeVar("T")


class Recorder:
    """If the store fails, this says so once and goes on in memory. With no `warn`, it raises."""

    def __init__(
        self, store: Store, warn: Callable[[str], None] | None, *, recording: bool
    ) -> None:
        self.store, self.recording, self._warn = store, recording, warn
        self._learner: Learner | None = None
        self._failed = False

    def learner(self) -> Learner:
        if self.recording or self._learner is None:
            with self.tolerant():
                self._learner = self.store.learner(self._learner, save=self.recording)
        self._learner = self._learner or Learner()
        return self._learner

    @contextmanager
    def tolerant(self) -> Iterator[None]:
        try:
            yield
        except ProgressUnavailable as error:
            if not self._warn:
                raise
            if not self._failed:
                self._warn(f"{error} This quiz goes on unrecorded.")
            self.recording, self._failed = False, True


class Sitting(Generic[M]):
    """Look at `machine` freely, but change it only through `do`."""

    def __init__(
        self, recorder: Recorder, kind: Kind, name: str, machine: M, clock: Callable[[], Now]
    ) -> None:
        self.name, self.machine = name, machine
        self._recorder, self._kind, self._clock = recorder, kind, clock
        self._decoded: bytes | None = None
        """While this is what is stored, the machine's state need not be decoded again."""

    def refresh(self) -> bool:
        """Take up what another process has done meanwhile. Return False if nothing is stored."""
        self._decoded = self._load()
        return self._decoded is not None

    def save(self) -> None:
        """Store a new sitting now. Its first action would do so too."""
        self.do(lambda *_: None)

    def do(
        self, action: Callable[Concatenate[M, Now, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Apply an action to the latest state. What it did is on disk before it returns."""
        while True:
            stored = self._load()
            self.machine.unlogged = []
            outcome = action(self.machine, self._clock(), *args, **kwargs)
            state = msgspec.json.encode(self.machine.state)
            if self._swap(stored, state):
                self._decoded, self.machine.unstored = state, {}
                return outcome

    def _load(self) -> bytes | None:
        recorder, decoded, self._decoded = self._recorder, self._decoded, None
        if recorder.recording:
            with recorder.tolerant(), recorder.store.database.guarded():
                stored = recorder.store.encoded(self._kind, self.name)
                if stored and stored != decoded:
                    self.machine.state = msgspec.json.decode(stored, type=type(self.machine.state))
                return stored
        return None

    def _swap(self, old: bytes | None, new: bytes) -> bool:
        recorder, machine = self._recorder, self.machine
        if recorder.recording:
            with recorder.tolerant():
                return recorder.store.swap(
                    self._kind, self.name, old, new, machine.unlogged, machine.unstored
                )
        for attempt in machine.unlogged:
            recorder.learner().observe(attempt)
        return True
