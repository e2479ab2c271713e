"""This runs in Pyodide while a site is written, and does there what a phone need then never do.

It reads the bank and compiles the layouts. Python itself compiles each module that is imported.
"""

import pickle
from collections.abc import Sequence
from importlib import import_module

from werkzeug.test import Client

from srmdrill.bank import load_bank
from srmdrill.bank.selection import variants
from srmdrill.questions.posed import Posed
from srmdrill.site.device import PREPARED, open_device, read_bank, warm_up

_IMPORTED_LATE = ("difflib", "drawsvg", "encodings.idna", "png", "wcwidth")


def prepare(folders: Sequence[str]) -> None:
    bank = load_bank(folders)
    for id in bank:
        bank.spec(id)
    _ = [*bank.course.values()], [folder.common for folder in bank.folders]
    PREPARED.mkdir()
    (PREPARED / "bank.pickle").write_bytes(pickle.dumps(vars(bank)))

    device = open_device(bank := read_bank(), "/tmp/progress")
    layouts = device.site.layouts.environment
    for name in layouts.list_templates(["j2"]):
        layouts.get_template(name)
    Client(device.app).get("/")
    warm_up()
    for variant in variants(bank, [*bank.topics], len(bank.topics), seed=1):
        Posed.of(variant).grade("1.5")
    for name in _IMPORTED_LATE:
        import_module(name)
