"""These functions do what a formula cannot express: distributions, algorithms and drawing data.

Importing this package declares them all. Whatever a learner writes out, or gets wrong, belongs in
the bank instead, where it shows in the working and can be trapped.
"""

from srmdrill.statistics import algebra, chance, clusters, distributions, models, scores, trees

__all__ = ["algebra", "chance", "clusters", "distributions", "models", "scores", "trees"]
