"""Everything is a Fraction, and a matrix is a list of rows {column: nonzero entry}."""
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction as Q

Row = dict[int, Q]
Matrix = list[Row]
ZERO, ONE = Q(0), Q(1)


def entrywise(B: Matrix, f: Callable[[int, int, Q], Q]) -> Matrix:
    """Applies f(i, j, entry) to the nonzero entries."""
    return [{j: y for j, x in row.items() if (y := f(i, j, x))} for i, row in enumerate(B)]


def diagonal(values: Iterable[Q]) -> Matrix:
    return [{i: x} if x else {} for i, x in enumerate(values)]


def add(A: Matrix, B: Matrix) -> Matrix:
    return [{j: x for j in a.keys() | b.keys() if (x := a.get(j, ZERO) + b.get(j, ZERO))}
            for a, b in zip(A, B)]


def minus(B: Matrix) -> Matrix:
    return entrywise(B, lambda i, j, x: -x)


def absolute(B: Matrix) -> Matrix:
    return entrywise(B, lambda i, j, x: abs(x))


def scaled(B: Matrix, factor: Q) -> Matrix:
    return entrywise(B, lambda i, j, x: factor * x)


def transpose(B: Matrix, columns: int = 0) -> Matrix:
    """B is square unless its number of columns is given."""
    T: Matrix = [{} for _ in range(columns or len(B))]
    for i, row in enumerate(B):
        for j, x in row.items():
            T[j][i] = x
    return T


def times(B: Matrix, v: Sequence[Q]) -> list[Q]:
    return [sum((x * v[j] for j, x in row.items()), ZERO) for row in B]


def quadratic(P: Matrix, v: Sequence[Q]) -> Q:
    return sum((x * y for x, y in zip(v, times(P, v))), ZERO)


def product(A: Matrix, B: Matrix) -> Matrix:
    rows: Matrix = [{} for _ in A]
    for row, left in zip(rows, A):
        for k, x in left.items():
            for j, y in B[k].items():
                row[j] = row.get(j, ZERO) + x * y
    return entrywise(rows, lambda i, j, x: x)


def dense(B: Matrix, columns: int) -> list[list[Q]]:
    return [[row.get(j, ZERO) for j in range(columns)] for row in B]


def beside(A: Matrix, B: Matrix, columns_of_A: int) -> Matrix:
    return [left | {j + columns_of_A: x for j, x in right.items()} for left, right in zip(A, B)]


def two_by_two(A: Matrix, B: Matrix, C: Matrix, D: Matrix) -> Matrix:
    return beside(A + C, B + D, len(A))


def principal(B: Matrix, members: Sequence[int]) -> Matrix:
    place = {i: at for at, i in enumerate(members)}
    return [{place[j]: x for j, x in B[i].items() if j in place} for i in members]


def symmetric_part(B: Matrix) -> Matrix:
    return scaled(add(B, transpose(B)), Q(1, 2))


def form(B: Matrix, gamma: list[Q]) -> Matrix:
    """M = (Gamma B + B' Gamma)/2."""
    return symmetric_part(entrywise(B, lambda i, j, x: gamma[i] * x))


def definite(M: Matrix, strict: bool) -> bool:
    """Symmetric elimination on the upper triangle. A zero pivot needs a zero row."""
    U = [{j: x for j, x in row.items() if j >= i} for i, row in enumerate(M)]
    for k, row in enumerate(U):
        pivot = row.pop(k, ZERO)
        if pivot < 0 or pivot == 0 and (strict or any(row.values())):
            return False
        for i, x in row.items():
            factor = x / pivot if x else ZERO
            U[i] |= {j: U[i].get(j, ZERO) - factor * y for j, y in row.items() if j >= i}
    return True


def dominant(M: Matrix, u: list[Q], strict: bool = True) -> bool:
    slack = times(entrywise(M, lambda i, j, x: x if i == j else -abs(x)), u)
    return min(slack) > 0 if strict else min(slack) >= 0


def minors_nonzero(B: list[list[Q]]) -> bool:
    """The minors without the first row, and the first pivot times those of its complement."""
    if not B:
        return True
    top, *rest = B
    return top[0] != 0 and minors_nonzero([row[1:] for row in rest]) and minors_nonzero(
        [[x - row[0] * y / top[0] for x, y in zip(row[1:], top[1:])] for row in rest])
