"""A posed question is stored as plain JSON, and is shown and explained without the bank."""

import json
from base64 import b64decode
from pathlib import Path
from random import Random

import msgspec
from PIL import Image

from srmdrill import Design, add_sheets, load_bank, write_class_set
from srmdrill.document.blocks import Maths, Paragraph
from srmdrill.document.html import Html
from srmdrill.document.text import plain, plain_line
from srmdrill.paper.keyfile import read_key
from srmdrill.questions.posed import Posed

HTML = Html()
FORMAT_2 = Path(__file__).parents[1] / "data" / "format-2" / "key.json"


def same(ours, theirs):
    return ours == theirs or HTML(ours) == HTML(theirs)


def test_every_family_is_shown_from_json_as_from_the_bank():
    bank = load_bank()
    for id in bank:
        variant = next(bank[id].fresh(Random(1), (), True))
        text = json.dumps(json.loads(msgspec.json.encode(Posed.of(variant))))
        posed = msgspec.json.decode(text, type=Posed)
        typeset = posed.typeset
        assert same(typeset.prompt, variant.prompt_blocks), id
        assert same(posed.review(), variant.solution_blocks), id
        assert all(same(*pair) for pair in zip(typeset.hints, variant.hints, strict=True)), id
        assert [*map(HTML.line, typeset.choices)] == [*map(HTML.line, variant.choice_lines)]
        for letter in "ABCDE"[: len(posed.choices)]:
            grade = posed.grade(f"({letter})")
            assert grade == variant.grade(f"({letter})")
            if grade.traps and not posed.statements:
                assert plain(posed.feedback(grade)) == grade.feedback
                assert plain_line(posed.working(grade)) in {
                    variant.working(*traps)
                    for traps in ([grade.traps] if grade.double else zip(grade.traps))
                }, id


def test_an_image_is_stored_once_and_edited_text_wins(tmp_path):
    (topic := tmp_path / "bank" / "own").mkdir(parents=True)
    Image.new("RGB", (40, 30), "red").save(topic / "red.png")
    (topic / "twice.toml").write_text(
        'format = 2\ntitle = "Twice"\nsolution = "Double it."\n'
        "prompt = '''\n{{ image('red.png', 'A red box') }}\n\nDouble {{ n }}.'''\n"
        '[parameters]\nn = { from = 3, to = 90 }\n[steps]\nanswer = "2 * n"\n'
    )
    bank, path = load_bank(tmp_path / "bank"), tmp_path / "set" / "key.json"
    write_class_set(bank, Design(seed=1, n=1, format="md"), [None] * 3, path.parent)
    data = json.loads(path.read_text())
    data["sheets"][1]["questions"][0]["solution"] = "Add it to itself."
    data["sheets"][2]["questions"][0]["document"] = "damaged"
    path.write_text(json.dumps(data))
    add_sheets(bank, Design(), [None] * 4, path.parent)
    key = read_key(path)
    first, edited, damaged, added = (key.shown(sheet)[0].typeset for sheet in key.sheets)
    assert [*map(b64decode, key.images.values())] == [png := (topic / "red.png").read_bytes()]
    assert first.prompt[0].png == added.prompt[0].png == png
    assert edited.solution == (Paragraph(("Add it to itself.",)),)
    assert "A red box" in plain(damaged.prompt)


def test_a_damaged_working_is_shown_as_plain_text():
    posed = Posed.of(load_bank()["forward/to-size"].draw(1))
    document = json.loads(bytes(posed.document))
    document["workings"][posed.answer] = [{"type": "Maths", "tree": ["Number", 3]}, 7]
    damaged = msgspec.structs.replace(posed, document=msgspec.Raw(json.dumps(document)))
    assert Maths in map(type, posed.working())
    assert damaged.working() == (plain_line(posed.working()),)
    assert damaged.typeset.solution == posed.typeset.solution


def test_a_key_of_format_2_keeps_its_maths_figures_and_images():
    key = read_key(FORMAT_2)
    questions = [each for sheet in key.sheets for each in key.shown(sheet)]
    assert key.has_own_codes
    for each in questions:
        bare = msgspec.structs.replace(each, workings={})
        assert {x: plain_line(bare.working_to(x)) for x in each.typeset.workings} == each.workings
        assert [plain_line(x.why) for x in each.claims] == [x.why for x in each.statements]
    blocks = {type(x).__name__ for each in questions for x in each.typeset.prompt}
    assert {"Dendrogram", "Image", "Items", "Table"} <= blocks
    assert any(each.typeset.picture for each in questions)
    assert any(type(x) is Maths for each in questions for y in each.claims for x in y.why)
