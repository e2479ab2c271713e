"""One figure of each sort that the syllabus needs."""

from math import exp, log, sin
from random import Random

from srmdrill.prose.figures import (
    area,
    arrows,
    dendrogram,
    level,
    line,
    panels,
    partition,
    plot,
    points,
    stems,
    tree,
    upright,
)

_rng = Random(1)
_fitted = [_rng.uniform(10, 90) for _ in range(70)]
_flex = [1 + i / 4 for i in range(37)]
_penalty = [i / 2 for i in range(21)]
_sizes = [*range(1, 9)]
_lambdas = [10 ** (i / 4 - 2) for i in range(21)]
_cases = [(_rng.uniform(0, 10), _rng.uniform(0, 10)) for _ in range(70)]
_inside = [(x, y) for x, y in _cases if y > 2 + 0.6 * x + _rng.gauss(0, 0.8)]
NAMES = ["Vehicle age", "Annual mileage", ["Smoker", "No", "Yes"]]
FULL = [[1, 1, 12.5], [2, 2, 15000], [3, 3, 0], [4, 3, 0], [5, 1, 4], [6, 2, 8000], [7, 2, 22500]]

FACTORED = ["Driver age", "Vehicle age", ["Region", "North", "South", "East", "West"]]
MIXED = [
    [1, -3, 13, 0],
    [2, 1, 35, 1],
    [3, 2, 7.5, 0],
    [4, 0, 1, 0],
    [5, 0, 1, 0],
    [6, 0, 1, 0],
    [7, 0, 2, 0],
]
LEAF_CLAIMS = ["", "", "", 5, 8, 16, 25]

GALLERY = {
    "residuals": plot(
        points(_fitted, [_rng.gauss(0, x / 10) for x in _fitted]),
        level(0),
        x="Fitted value",
        y="Residual",
    ),
    "curves": plot(
        line(_flex, [4 * exp(-x / 2) for x in _flex], "A"),
        line(_flex, [x * x / 40 for x in _flex], "B"),
        line(_flex, [1 + 4 * exp(-x / 2) + x * x / 40 for x in _flex], "C"),
        level(1, "D"),
        x="Flexibility",
        y="Error",
    ),
    "paths": plot(
        *(
            line(_penalty, [b * max(0, 1 - x / end) for x in _penalty], name)
            for name, b, end in (
                ("Age", 3, 9),
                ("Income", -2, 6),
                ("Region", 1.2, 3),
                ("Term", 2, 4.5),
            )
        ),
        level(0),
        upright(4, "λ₁"),
        x="λ",
        y="Coefficient",
    ),
    "correlogram": plot(
        stems(
            [*range(1, 13)],
            [0.71, 0.48, 0.21, 0.19, -0.05, -0.21, -0.12, 0, 0.08, 0.11, -0.02, 0.04],
        ),
        level(0.2),
        level(-0.2),
        x="Lag",
        y="Autocorrelation",
    ),
    "sizes": plot(
        line(_sizes, [90, 61, 44, 35, 29, 25, 22, 20], "Training", marked=True),
        line(_sizes, [93, 70, 55, 49, 48, 51, 56, 60], "Cross-validation", marked=True),
        x="Leaves",
        y="Mean squared error",
    ),
    "biplot": plot(
        points([-1.6, -0.4, 0.3, 1.5, 0.4], [0.5, -1.1, 0.9, -0.3, 0.85], labels=[*"PQRST"]),
        arrows([0.9, 0.85, -0.3], [0.3, 0.15, -0.8], ["Claims", "Premium", "Tenure"]),
        x="First component",
        y="Second component",
    ),
    "series": plot(
        line([*range(1, 81)], [20000 + 3000 * log(t) + 900 * sin(t) for t in range(1, 81)]),
        x="Month",
        y="Sales",
    ),
    "penalties": plot(
        line(_lambdas, [20 + 26 * x / (x + 30) for x in _lambdas], "Training"),
        line(_lambdas, [26 + 9 / (1 + x) + 22 * x / (x + 30) for x in _lambdas], "Test"),
        line(_lambdas, [28 + 11 / (1 + x) + 22 * x / (x + 30) for x in _lambdas], "CV"),
        x="λ",
        y="Mean squared error",
        log=True,
    ),
    "classes": plot(
        area([0, 10, 10, 0], [2, 8, 10, 10], "Predicts a claim"),
        points(*zip(*_inside, strict=True), "Claim"),
        points(*zip(*(each for each in _cases if each not in _inside), strict=True), "No claim"),
        x="Vehicle age",
        y="Miles driven",
    ),
    "shaded regions": partition(
        [
            ["Yes", 20, 40, 0, 16],
            ["No", 40, 80, 0, 6],
            ["Yes", 40, 65, 6, 16],
            ["No", 65, 80, 6, 16],
        ],
        x="Age",
        y="Tenure",
        shaded=["Yes"],
    ),
    "small tree": tree(
        [[1, 1, 4], [2, 0, "Lapse"], [3, 3, 0], [6, 0, "Renew"], [7, 0, "Lapse"]], NAMES, "<="
    ),
    "full tree": tree(FULL + [[node, 0, 137.5 * node] for node in range(8, 16)], NAMES),
    "labelled nodes": tree(
        MIXED, FACTORED, style="nodes", leaves=["No", "Yes"], notes=[["Claim: ", LEAF_CLAIMS]]
    ),
    "rpart": tree(
        MIXED,
        FACTORED,
        style="rpart",
        notes=[[[0.27, 0.12, 0.46, 0.06, 0.3, 0.3, 0.7]], [[100, 56, 44, 42, 14, 26, 18], "%"]],
    ),
    "partition": partition(
        [
            ["R1", 0, 40, 0, 10],
            ["R2", 40, 100, 0, 3],
            ["R3", 40, 70, 3, 10],
            ["R4", 70, 100, 3, 7.5],
            ["R5", 70, 100, 7.5, 10],
        ],
        x="Age",
        y="Years insured",
    ),
    "dendrogram": dendrogram(
        [[1, 4, 1.2], [3, 6, 1.5], [2, 7, 2.75], [8, 5, 4], [9, 10, 6.3]], [*"ABCDEF"]
    ),
}

BIPLOTS = panels(
    GALLERY["biplot"],
    plot(
        points([-1.9, -0.2, 0.1, 1.8, 0.2], [0.2, -0.6, 0.4, -0.2, 0.2], labels=[*"PQRST"]),
        arrows([0.1, 0.99, -0.05], [0.9, -0.1, -0.4], ["Claims", "Premium", "Tenure"]),
        x="First component",
        y="Second component",
    ),
    titles=["Scaled", "Unscaled"],
)
