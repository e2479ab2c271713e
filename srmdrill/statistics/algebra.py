"""These functions work on matrices, each of which is a list of rows."""

import mpmath
from sympy import Matrix as SympyMatrix

from srmdrill.base.errors import TooLarge, Undefined
from srmdrill.formula import numbers
from srmdrill.formula.functions import total
from srmdrill.formula.limits import spend
from srmdrill.formula.memo import remembered
from srmdrill.formula.numbers import ONE, Real, denoised, inexact, settled
from srmdrill.formula.registry import function
from srmdrill.formula.values import List, Matrix, Value, Vector, checker, is_vector, make_list

MAX_SIZE = 12

_mp = mpmath.mp.clone()
_mp.dps = numbers.PRECISION


@function(written="prime(rows)")
def transpose(rows: List) -> List:
    """This also makes the rows of a table from its columns, which may hold texts."""
    lengths = {len(row) if type(row) is tuple else 0 for row in rows}
    if len(lengths) != 1 or 0 in lengths:
        raise Undefined("'transpose' needs a list of lists that are all of one length.")
    return make_list(*zip(*rows, strict=True))


@function()
def column(rows: List, j: int) -> List:
    if not 1 <= j <= len(columns := transpose(rows)):
        raise Undefined(f"there is no column {j}. They run from 1 to {len(columns)}.")
    return tuple(columns[j - 1])


@function()
def diagonal(matrix: Matrix) -> Vector:
    return tuple(row[i] for i, row in enumerate(_square(matrix)))


@function(written="left * right")
def matmul(left: Matrix, right: List) -> Value:
    """Multiply a matrix by a matrix, or by a list of numbers."""
    if len(left[0]) != len(right):
        raise Undefined("the left rows of 'matmul' must be as long as the columns on its right.")
    if is_vector(right):
        spend(len(left) * len(right))
        return tuple(total(tuple(map(numbers.multiply, row, right))) for row in left)
    columns = transpose(checker(Matrix, "matmul", "right")(right))
    return make_list(*(matmul(columns, row) for row in left))


def _square(matrix: Matrix) -> Matrix:
    if len(matrix) != len(matrix[0]):
        raise Undefined("the matrix must have as many rows as columns.")
    return matrix


def _small(matrix: Matrix) -> Matrix:
    if len(_square(matrix)) > MAX_SIZE:
        raise TooLarge(f"the matrix has over {MAX_SIZE} rows. Make it smaller.")
    sizes = (numbers.fraction(x).denominator * (abs(x) + 1) for row in matrix for x in row)
    digits = max(map(numbers.magnitude, sizes))
    spend(40 * len(matrix) ** 3 * (1 + digits // 20) ** 2)
    return matrix


@function(written="matrix^(-1)")
def inverse(matrix: Matrix) -> Matrix:
    ratios = SympyMatrix([[*map(settled, row)] for row in _small(matrix)]).to_DM().to_field()
    if not ratios.det():
        raise Undefined("the matrix has no inverse. Change a number in it.")
    kept = numbers.checked if all(numbers.is_exact(x) for row in matrix for x in row) else inexact
    return tuple(tuple(map(kept, row)) for row in ratios.inv().to_Matrix().tolist())


def _eigen(matrix: Matrix) -> list[tuple[Real, Vector]]:
    """Return each eigenvalue with its vector, from the largest down."""
    rows = [[*map(settled, row)] for row in _small(matrix)]
    if rows != [list(each) for each in zip(*rows, strict=True)]:
        raise Undefined("eigenvalues need a symmetric matrix.")
    try:
        values, vectors = _mp.eigsy(_mp.matrix([[str(inexact(x)) for x in row] for row in rows]))
    except (ArithmeticError, RuntimeError):
        raise Undefined("the matrix's eigenvalues cannot be found. Scale its numbers.") from None
    largest = inexact(max(map(abs, values)))
    return [
        (denoised(inexact(value), largest), tuple(denoised(inexact(x), ONE) for x in vector))
        for value, vector in zip(values, vectors.T.tolist(), strict=True)
    ][::-1]


@function()
def eigenvalues(matrix: Matrix) -> Vector:
    return tuple(value for value, _ in remembered(_eigen, [matrix]))


@function()
def eigenvectors(matrix: Matrix) -> Matrix:
    """In each vector, the first entry that is not 0 is positive."""
    values, vectors = zip(*remembered(_eigen, [matrix]), strict=True)
    if len({*map(settled, values)}) < len(values):
        raise Undefined("two eigenvalues tie, so their vectors are not fixed. Change a number.")
    return tuple(tuple(-x for x in v) if next(filter(None, v)) < 0 else v for v in vectors)
