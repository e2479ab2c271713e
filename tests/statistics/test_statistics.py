"""The functions that are written in Python, against SciPy, NumPy and scikit-learn."""

from random import Random

import numpy as np
import pytest
from conftest import run, value_of
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

from srmdrill.base.errors import Undefined


def floats(formula, **given):
    return np.array(value_of(formula, **given), float)


@settings(max_examples=40)
@given(
    st.sampled_from([0.000001, 0.001, 0.025, 0.3, 0.5, 0.9, 0.975, 0.9995]),
    st.integers(1, 40) | st.sampled_from([120, 1000]),
    st.integers(-600, 600),
)
def test_distributions(p, df, hundredths):
    x, values = hundredths / 100, {"p": p, "df": df, "x": hundredths / 100}
    found = floats("[normal_quantile(p), t_quantile(p, df), chisq_quantile(p, df)]", **values)
    assert found == pytest.approx([stats.norm.ppf(p), stats.t.ppf(p, df), stats.chi2.ppf(p, df)])
    assert floats("f_quantile(p, 3, df)", **values) == pytest.approx(stats.f.ppf(p, 3, df))
    found = floats("[normal_cdf(x), t_cdf(x, df), chisq_cdf(x, df), f_cdf(x, 3, df)]", **values)
    expected = [stats.norm.cdf(x), stats.t.cdf(x, df), stats.chi2.cdf(x, df), stats.f.cdf(x, 3, df)]
    assert found == pytest.approx(expected, abs=1e-10)


def test_t_with_many_degrees_of_freedom():
    assert floats("t_quantile(0.975, 100000)") == pytest.approx(stats.t.ppf(0.975, 100_000))


def test_the_exams_tables():
    rows = {
        name: [x.split() for x in run("tables", name).stdout.splitlines()]
        for name in ("normal", "t", "chi-square")
    }
    for z, *cells in rows["normal"][8:]:
        assert cells == [f"{stats.norm.cdf(float(z) + j / 100):.4f}"[1:] for j in range(10)]
    for name, places, family in (("t", 4, stats.t), ("chi-square", 3, stats.chi2)):
        (_, *levels), _, *body = rows[name][6:]
        assert len(body) >= 20
        for df, *cells in body:
            assert cells == [f"{family.ppf(float(p), int(df)):.{places}f}" for p in levels]


@pytest.mark.parametrize("seed", range(8))
def test_matrices(seed):
    rng = np.random.default_rng(seed)
    design, y = rng.integers(-9, 9, (7, 3)), rng.integers(0, 30, 7)
    values, cross = {"X": design.tolist(), "y": y.tolist()}, "matmul(transpose(X), X)"
    assert floats("ols(X, y)", **values) == pytest.approx(np.linalg.lstsq(design, y)[0])
    assert floats(f"inverse({cross})", **values) == pytest.approx(np.linalg.inv(design.T @ design))
    sizes, vectors = np.linalg.eigh(design.T @ design)
    assert floats(f"eigenvalues({cross})", **values) == pytest.approx(sizes[::-1])
    expected = (vectors * np.sign(vectors[0])).T[::-1]
    assert floats(f"eigenvectors({cross})", **values) == pytest.approx(expected)


@pytest.mark.parametrize("linkage", ["complete", "single", "average"])
@pytest.mark.parametrize("seed", range(5))
def test_hierarchical_clustering(linkage, seed):
    points = np.random.default_rng(seed).integers(0, 1000, (7, 2))
    tree, merges = hierarchy.linkage(points, linkage), f"agglomerate(distances(P, P), '{linkage}')"
    assert floats(merges, P=points.tolist()) == pytest.approx(tree[:, :3] + [1, 1, 0])
    assert floats("distances(P, P)", P=points.tolist()) == pytest.approx(squareform(pdist(points)))
    assert [*floats(f"leaf_order({merges})", P=points.tolist()) - 1] == [
        *hierarchy.leaves_list(tree)
    ]
    assert [*floats(f"cut_tree({merges}, 3)", P=points.tolist()) - 1] == [
        *hierarchy.cut_tree(tree, 3).flat
    ]
    heights = squareform(hierarchy.cophenet(tree))[2]
    assert floats(f"fusion_heights({merges}, 3)", P=points.tolist()) == pytest.approx(heights)


def test_a_tie_that_changes_the_tree_has_no_value():
    with pytest.raises(Undefined, match="tie"):
        value_of("agglomerate([[0, 1, 2], [1, 0, 1], [2, 1, 0]], 'complete')")


@pytest.mark.parametrize("seed", range(20))
def test_a_case_descends_to_the_region_that_holds_it(seed):
    rng = Random(seed)
    tree = value_of("random_tree(upto(6), [0, 0], [100, 16], [5, 1])", rng=rng)
    boxes = value_of("regions(tree, [0, 0], [100, 16])", tree=tree)
    assert [box[0] for box in boxes] == [1, 2, 3, 4, 5, 6]
    assert sum((x1 - x0) * (y1 - y0) for _, x0, x1, y0, y1 in boxes) == 1600
    for x, y in ((5 * rng.randrange(20), rng.randrange(16)) for _ in range(20)):
        (leaf,) = [leaf for leaf, x0, x1, y0, y1 in boxes if x0 <= x < x1 and y0 <= y < y1]
        assert value_of("descend(tree, [x, y])", tree=tree, x=x, y=y)[-1][2] == leaf


def test_drawn_data_has_the_distribution_asked_for():
    rng = Random(1)
    normal = floats("normal(repeated(5, 2000), 2)", rng=rng)
    assert stats.kstest(normal, stats.norm(5, 2).cdf).pvalue > 0.01
    counts = floats("poisson(repeated(3, 2000))", rng=rng)
    assert (counts.mean(), counts.var()) == pytest.approx((3, 3), rel=0.08)
    assert {*floats("uniform(repeated(0.1, 200), 0.4, 1)", rng=rng)} == {0.1, 0.2, 0.3, 0.4}
    assert sorted(floats("shuffled(sample(5, 3, 7))", rng=rng)) == [3, 4, 5, 6, 7]


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("exp(-90)^0.01", 0.4065696597),
        ("exp(-90) > exp(-100)", 1),
        ("ln(exp(-90))", -90),
        ("exp(-90) / exp(-91)", 2.718281828),
        ("if(sqrt(2)^2 - 2, 1, 0)", 0),
        ("not ln(sqrt(3)^2 / 3)", 1),
        ("ceil(t_quantile(0.75, 1))", 1),
        ("at(at(eigenvectors([[5, 0, 0], [0, 2, 1], [0, 1, 2]]), 2), 2)", 0.7071067812),
        ("at(eigenvalues([[1, 3], [3, 9]]), 2) == 0", 1),
    ],
)
def test_a_small_number_is_told_from_noise(formula, value):
    assert float(value_of(formula)) == pytest.approx(value, rel=1e-9, abs=0)
