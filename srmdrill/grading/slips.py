"""These slips can be made in any calculation. Each is worded as a mistake, with its advice."""

OWN_SLIP = "one-step-astray"
"""A slip that a family lists itself is tracked under this name."""

COMMON_SLIPS = {
    "z-for-t": (
        "used the normal table, not the t table",
        "A standard deviation that is estimated from the data calls for t, on the residual "
        "degrees of freedom.",
    ),
    "next-t-row": (
        "read the t table at one degree of freedom too many",
        "Every estimated coefficient, the intercept too, uses up a degree of freedom.",
    ),
    "common-logarithm": (
        "used the base-10 logarithm, not the natural one",
        "Every logarithm on the syllabus is natural. Press LN, not LOG.",
    ),
    "missed-root": (
        "left out a square root",
        "Label each number as a variance or a standard deviation when you write it down.",
    ),
    "missed-square": (
        "left out a square",
        "Check the units: a variance or a sum of squares is built from squared quantities.",
    ),
    "missed-exponential": (
        "left a value on the scale of its logarithm",
        "A linear predictor is not yet a mean or the odds. Undo the link before you go on.",
    ),
    "wrong-sign": (
        "got the sign wrong",
        "Say which sign you expect before you calculate, and which way round each difference goes.",
    ),
    "complement": (
        "took the complement of what is asked for",
        "Write down whose probability or share you have, before you take it from 1 or leave it.",
    ),
    "stopped-early": (
        "stopped at a stage on the way",
        "Read the question's last sentence again before you answer.",
    ),
    "wrong-conclusion": (
        "drew the wrong conclusion from the right numbers",
        "Write down what your result must be compared with, and which side of it means what.",
    ),
    OWN_SLIP: (
        "went astray in one step of the method",
        "Write each formula in symbols, and say which given value each symbol stands for.",
    ),
}
