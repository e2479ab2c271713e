"""Writes docs/catalogue.md from the bank."""

from pathlib import Path

import srmdrill

PAGE = Path(__file__).parent.parent / "docs" / "catalogue.md"
INTRO = """# Families and traps

This page is generated from the bank. `srmdrill learn NAME` explains any question or trap, and
`srmdrill solve` says which values a parameter can have when it is given one that it cannot.
It also refuses values that no data could give together, such as a VIF below 1, and allows for
published rounding. It does not test whether leverages add to a whole number, whether a correlogram
is one that a series could have, or whether a matrix of over 12 rows is singular."""


def row(bank, id):
    spec = bank.spec(id)
    if bank.is_concept(id):
        return f"| `{id}` | {spec.title} | {len(spec.ideas)} ideas | |"
    return f"| `{id}` | {spec.title} | {', '.join(spec.visible)} | {', '.join(spec.traps)} |"


def page():
    bank, lines = srmdrill.load_bank(), [INTRO]
    for name, topic in bank.topics.items():
        area = f"`{topic.area}`" if topic.area else "beyond the exam"
        lines += ["", f"## {topic.title} ({area})", ""]
        lines += ["| Id | Asks | Parameters | Traps |", "| --- " * 4 + "|"]
        lines += [row(bank, id) for id in bank.ids(name)]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
