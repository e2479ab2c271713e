"""Writes docs/catalogue.md from the bank."""

from pathlib import Path

import srmdrill

PAGE = Path(__file__).parent.parent / "docs" / "catalogue.md"


def page():
    bank = srmdrill.load_bank()
    lines = ["# Families and traps", "", "This page is generated from the bank."]
    limits = {}
    for name, topic in bank.topics.items():
        beyond = " (beyond the exam)" if topic.beyond_exam else ""
        lines += ["", f"## {topic.title}{beyond}", ""]
        lines += ["| Id | Asks | Parameters | Needs | Traps |", "| --- " * 5 + "|"]
        for question in map(bank.get, bank.ids(name)):
            needs = ", ".join(f"`{each}`" for each in question.spec.require)
            cells = [
                question.title,
                ", ".join(question.parameters),
                needs,
                ", ".join(question.traps),
            ]
            lines.append(f"| `{question.id}` | {' | '.join(cells)} |")
            for each in map(question.sampler.parameters.get, question.parameters):
                limits[each.name, each.spec.means, each.expects()] = None
    lines += ["", "## Parameters", "", "| Name | Is | Can be |", "| --- " * 3 + "|"]
    lines += [f"| `{name}` | {means} | {limit} |" for name, means, limit in sorted(limits)]
    lines += ["", "## Traps", "", "| Name | How to avoid it |", "| --- " * 2 + "|"]
    lines += [f"| `{name}` | {trap.advice} |" for name, trap in bank.shared.traps.items()]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
