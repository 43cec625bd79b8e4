"""The papers' inequalities, term by term in fractions, with D5's sign repaired.

L holds the slope bounds, each divided by its neuron's leak.
"""
from fractions import Fraction as Q
from itertools import combinations

WEAK = ("E1", "E2", "E3")
LINEAR = ("D1", "D2", "D6", "D7", "D8") + WEAK


def determinant(A):
    return sum((-1) ** j * a * determinant([row[:j] + row[j + 1:] for row in A[1:]])
               for j, a in enumerate(A[0]) if a) if A else 1


def principal_minors(A):
    return [determinant([[A[i][j] for j in rows] for i in rows])
            for size in range(1, len(A) + 1) for rows in combinations(range(len(A)), size)]


def gap(W, L):
    return [[(i == j) / Q(L[i]) - w for j, w in enumerate(row)] for i, row in enumerate(W)]


def form(B, gamma):
    return [[(gamma[i] * b + gamma[j] * B[j][i]) / 2 for j, b in enumerate(row)]
            for i, row in enumerate(B)]


def negated(A):
    return [[-a for a in row] for row in A]


def definite(M):
    return min(principal_minors(M)) > 0


def slack(name, W, L, xi, i):
    """The left side of inequality i less the right.

    The positive parts in D6 and E1 are left out, since their left sides are positive anyway.
    """
    others = [j for j in range(len(W)) if j != i]
    own, own_plus = xi[i] * W[i][i], L[i] * xi[i] * max(W[i][i], 0)
    row = sum(xi[j] * abs(W[i][j]) for j in others)
    column = sum(xi[j] * abs(W[j][i]) for j in others)
    inflow = sum(L[j] * xi[j] * abs(W[i][j]) for j in others)
    if name in ("D1", "D6"):
        return xi[i] / L[i] - own - row
    if name == "D2":
        return xi[i] / L[i] - own - column
    if name == "D3":
        return xi[i] / L[i] - own - Q(sum(abs(xi[j] * W[j][i] + xi[i] * W[i][j])
                                          for j in others), 2)
    if name == "E1":
        return xi[i] - L[i] * (own + column)
    if name in ("D7", "E2"):
        return xi[i] - own_plus - inflow
    outflow = sum(xi[i] * L[i if name == "D8" else j] * abs(W[j][i]) for j in others)
    return xi[i] - own_plus - Q(inflow + outflow, 2)


def passes(name, W, L, xi):
    """Whether the positive multiplier xi satisfies the condition."""
    n, B = len(W), gap(W, L)
    if name in LINEAR + ("D3",):
        least = min(slack(name, W, L, xi, i) for i in range(n))
        return least >= 0 if name in WEAK else least > 0
    if name == "D5":
        return min(principal_minors(form(negated(W), xi))) >= 0
    if name == "H2":
        return all(abs(B[i][i]) > max(sum(xi[j] / xi[i] * abs(W[i][j]) for j in range(n) if j != i),
                                      sum(xi[i] / xi[j] * abs(W[j][i]) for j in range(n) if j != i))
                   for i in range(n))
    if name in ("P2", "P4"):
        return any(passes(f"D{k}", W, L, xi) for k in range(1, 9))
    return definite(form(B, xi))


def solvable(inequalities):
    """Fourier-Motzkin elimination, for pairs (a, strict) that mean a.x > 0 or a.x >= 0."""
    while inequalities and inequalities[0][0]:
        inequalities = (
            [(a[1:], strict) for a, strict in inequalities if a[0] == 0]
            + [([x / a[0] - y / b[0] for x, y in zip(a[1:], b[1:])], first or second)
               for a, first in inequalities if a[0] > 0 for b, second in inequalities if b[0] < 0])
    return not any(strict for _, strict in inequalities)


def holds(name, W, L):
    """Whether the condition holds; None where this module cannot tell."""
    n, B = len(W), gap(W, L)
    units = [[Q(i == j) for j in range(n)] for i in range(n)]
    ones = [Q(1)] * n
    if name in LINEAR:
        return solvable([(unit, True) for unit in units]
                        + [([slack(name, W, L, unit, i) for unit in units], name not in WEAK)
                           for i in range(n)])
    if name in ("C1", "H"):
        return 0 not in principal_minors(B)
    if name in ("C2", "li-chen"):
        return definite(form(B, ones))
    if name == "li-chen-corollary":
        return definite(form(gap(W, [max(L)] * n), ones))
    if name == "H4":
        return any(definite(form(A, ones)) for A in (B, negated(B)))
    if name == "H3":
        return any(min(principal_minors(A)) > 0
                   and all(A[i][j] <= 0 for i in range(n) for j in range(n) if i != j)
                   for A in (B, negated(B)))
    if name in ("P1", "P2", "P3", "P4", "D", "D4", "C4"):
        # Positive principal minors are necessary, and up to order 2 they suffice.
        positive = min(principal_minors(B)) > 0
        return None if positive and n > 2 else positive
    return None
