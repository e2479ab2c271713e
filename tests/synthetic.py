"""A bank in the shape of the whole syllabus, whose questions are trivial and so quick to draw."""

from pathlib import Path

AREAS = {
    "learning": ((5, 10), 50, {"accuracy": 6, "validation": 6, "knn": 2}),
    "linear-models": (
        (40, 50),
        210,
        {"simple": 12, "multiple": 14, "diagnostics": 9, "shrinkage": 7, "binary": 9}
        | {"frequency": 9, "glm": 10, "select": 8, "exhaustive": 18, "forward": 18},
    ),
    "time-series": (
        (10, 15),
        65,
        {"walk": 8, "autoregression": 9, "smoothing": 5, "volatility": 3},
    ),
    "trees": ((20, 25), 95, {"single-tree": 12, "ensemble": 7}),
    "unsupervised": ((10, 15), 80, {"pca": 9, "cluster": 7}),
}
"""Each area's weight, its number of ideas, and its topics with their calculations."""
FIT_COUNTS = ["exhaustive", "forward"]
FIGURES = {"single-tree": 4, "pca": 2} | dict.fromkeys(
    ("accuracy", "diagnostics", "shrinkage", "autoregression", "cluster"), 1
)

_CALCULATION = """format = 2
title = "A sum"
prompt = '''Add {{ u }} and {{ w }}.%s'''
solution = "{{ working.answer }}"
parameters = { u = { from = 11, to = 99 }, w = { from = 3, to = 9 } }
steps = { answer = "u + w" }
traps = { %s = { answer = "u - w" } }
"""
_CHAIN = """format = 2
title = "A sum, doubled"
level = %d
prompt = "Add {{ u }} and {{ w }}, and double the sum."
solution = "{{ working.answer }}"
parameters = { u = { from = 11, to = 99 }, w = { from = 3, to = 9 } }
steps = { total = { use = "%s" }, answer = "2 * total" }
stages = { total = "the sum" }
"""
_QUOTAS = """quotas = [
  { of = ["kind:calculation", "level:1"], mean = 2.9 },
  { of = ["kind:calculation", "level:3"], mean = 1.5 },
]
"""
_FIGURE = "\n\n{{ dendrogram([[1, 2, 3]], ['P', 'Q']) }}"
_IDEA = """[ideas.{0}]
true = ["Idea {0} holds.", "Idea {0} is sound."]
false = ["Idea {0} fails.", "Idea {0} is unsound."]
why = "The reason for {0}."
"""


def write_bank(folder, levels=False):
    """With `levels`, each sum but the fit counts has a chain, and every fifth is at level 3."""
    files = {"bank.toml": f"format = 2\ngroups = {{ fit-counts = {FIT_COUNTS} }}\n"}
    if levels:
        files["bank.toml"] += _QUOTAS
    for area, (weight, ideas, topics) in AREAS.items():
        files["bank.toml"] += f'areas.{area} = {{ title = "{area}", weight = {list(weight)} }}\n'
        with_pools = [topic for topic in topics if topic not in FIT_COUNTS]
        for topic, calculations in topics.items():
            files[f"{topic}/_topic.toml"] = f'format = 2\narea = "{area}"\n' + "".join(
                f'traps.slip-{i}.mistake = "subtracted"\n' for i in range(calculations)
            )
            for i in range(calculations):
                figure = _FIGURE * (i < FIGURES.get(topic, 0))
                files[f"{topic}/sum-{i}.toml"] = _CALCULATION % (figure, f"slip-{i}")
                if levels and topic in with_pools:
                    level = 3 if i % 5 == 4 else 2
                    files[f"{topic}/chain-{i}.toml"] = _CHAIN % (level, f"{topic}/sum-{i}")
            count = round(ideas / len(with_pools)) if topic in with_pools else 0
            pools = round(count / 10)
            for pool in range(pools):
                files[f"{topic}/pool-{pool}.toml"] = 'format = 2\ntitle = "Ideas"\n' + "".join(
                    _IDEA.format(f"n{i}") for i in range(pool, count, pools)
                )
    for name, text in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text)
    return Path(folder)
