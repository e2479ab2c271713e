"""A small bank with two formulas, three fixed ideas and two computed ones."""

import json
from pathlib import Path

import srmdrill

IDS = ["t/formula:Area", "t/formula:Side", "t/a", "t/b", "t/c", "t/bigger"]
CARDS = """
[formulas.Area]
ask = "What is the area of a square of side `x`?"
why = "It has `x` rows of `x`."
[ideas.bigger]
ask = "When is a square larger than its side?"
why = "Multiplying by more than 1 enlarges."
"""
_COMPUTED = """
[ideas.{}]
says = "Its square is larger."
holds = "x^2 > x"
correction = "Its square is not larger."
why = "It is {{{{ x }}}}."
rule = "A square is larger when `x > 1`."
"""


def write_deck(folder="bank", cards=CARDS, why="Because.", stem="About squares."):
    topic = Path(folder, "t")
    topic.mkdir(parents=True, exist_ok=True)
    (topic / "_topic.toml").write_text(
        'format = 2\ntitle = "Squares"\n[formulas]\nArea = "A = x^2"\nSide = "x = sqrt(A)"\n'
    )
    (topic / "_cards.toml").write_text(cards)
    fixed = "".join(
        f'[ideas.{x}]\ntrue = ["Yes {x}1.", "Yes {x}2."]\nfalse = ["No {x}1.", "No {x}2."]\n'
        f"why = {json.dumps(why)}\n"
        for x in "abc"
    )
    (topic / "pool.toml").write_text(
        f'format = 2\ntitle = "Pool"\nstem = {json.dumps(stem)}\n'
        f"[parameters]\nx = {{ among = [0.5, 2] }}\n{fixed}"
        + _COMPUTED.format("bigger")
        + _COMPUTED.format("unasked")
    )
    return srmdrill.load_bank(folder)
