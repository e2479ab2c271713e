"""Values that no data could give are refused, however well the arithmetic would go through."""

import pytest
from conftest import BANK

from srmdrill.base.errors import SrmdrillError

SUMS = "simple/from-sums n=10 sum_x=10 sum_y=10 sum_xx=20 sum_yy=20 x0=1"
COOK = "diagnostics/cook k=2 n=20 s=2 h=0.5 e=3"


def posed(command):
    id, *given = command.split()
    return BANK[id].at(**dict(each.split("=") for each in given))


@pytest.mark.parametrize(
    ("possible", "change"),
    [
        ("diagnostics/vif-from-se n=17 s=8 sx=4 se=0.5", "se=0.49"),  # The VIF is 1, or less.
        (f"{SUMS} sum_xy=20", "sum_xy=21"),  # The correlation is 1, or more.
        (f"{SUMS} sum_xy=10", "sum_yy=9"),
        ("multiple/coefficient xty=[1,2] j=0 inverse=[[2,1],[1,1]]", "inverse=[[1,1],[1,1]]"),
        ("multiple/coefficient xty=[1,2] j=0 inverse=[[2,1],[1,1]]", "inverse=[[2,1],[0,1]]"),
        ("multiple/coefficient-se s=1 j=0 inverse=[[5,2],[2,1]]", "inverse=[[1,2],[2,1]]"),
        ("multiple/total-ss rss=5 r2=0.5 n=5 k=3", "k=4"),
        (COOK, "h=0.03"),
        (COOK, "e=6"),
        (COOK, "k=19"),
        ("diagnostics/missing-leverage k=1 leverages=[0.7,0.3,0.3]", "leverages=[0.9,0.1,0.3]"),
        ("diagnostics/breusch-pagan df=2 ss=12 k=3 n=50", "n=4"),
        ("validation/k-fold size=5 rss=[9,8] training=[7,6]", "training=[7]"),
        (
            "accuracy/curves asked=[1,2] curves=[[1,2],[3,1],[5,2],[7,6]]",
            "curves=[[1,2],[3,1],[5,6],[7,8]]",
        ),
        ("select/best-size criterion=Cp n=50 v=2 rss=[90,60,59]", "rss=[90,60,61]"),
        ("single-tree/prune alpha=5 rss=[90,60,59]", "rss=[90,60,61]"),
        ("pca/score means=[0,0] sds=[1,1] x=[1,2] loadings=[0.7,0.7]", "loadings=[5,5]"),
        ("pca/orthogonal first=[0.6,-0.8] second=[0.8]", "second=[0.2]"),
        ("pca/orthogonal first=[0.6,-0.8] second=[0.8]", "first=[0.3,-0.4]"),
        ("pca/reconstruct scores=[1,2] mean=0 loadings=[0.6,0.5]", "loadings=[0.9,0.9]"),
        (
            "pca/biplot ask=signs loadings=[[0.6,0.8],[0.8,-0.6],[0,0]]",
            "loadings=[[0.6,0.8],[0.8,0.6],[0,0]]",
        ),
        (
            "shrinkage/pcr-coefficient thetas=[1,2] j=1 loadings=[[0.6,0.8],[0.8,-0.6]]",
            "loadings=[[0.6,0.8],[0.8,0.6]]",
        ),
        ("frequency/goodness-of-fit observed=[60,40] expected=[55,45]", "expected=[5,4]"),
        ("glm/variance mu=2 phi=2 power=1.5", "power=0.5"),
        ("glm/pearson-residual mu=2 y=0 power=1", "power=2"),
        ("glm/bic n=10 k=3 loglik=-20", "k=11"),
        ("autoregression/correlogram asked=lags n=50 r=[0.5,0.2,0.1,0,0]", "n=5"),
        ("smoothing/moving-average k=1 previous=4 dropped=4 newest=6", "dropped=9"),
        ("volatility/garch w=2 gamma=0.1 delta=0.5 error=1 variance=3", "variance=1"),
        (
            "cluster/dendrogram ask=cut height=2 j=1 merges=[[1,2,1],[3,4,5]]",
            "merges=[[1,2,5],[3,4,1]]",
        ),
    ],
)
def test_one_change_makes_a_problem_impossible(possible, change):
    assert posed(possible).solution
    with pytest.raises(SrmdrillError, match=r"This question needs|No value of"):
        posed(f"{possible} {change}")
