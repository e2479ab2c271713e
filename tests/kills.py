"""Killing a run at any one of its steps on the disk."""

import os
import signal
import sys
import warnings
from itertools import count

_STEPS = {"os.rename", "os.remove", "os.rmdir", "os.mkdir", "shutil.copyfile"}


def killed_at(step, action):
    """Runs `action` in a copy of this process. Says whether it lasted until that step."""
    with warnings.catch_warnings(action="ignore"):  # Python warns of forking beside threads.
        child = os.fork()
    if not child:
        steps = count()

        def watch(event, _):
            if event in _STEPS and next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)

        sys.addaudithook(watch)
        try:
            action()
        finally:
            os._exit(0)
    return os.WIFSIGNALED(os.waitpid(child, 0)[1])
