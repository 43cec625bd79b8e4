"""The tests of one matrix B."""
import math
from fractions import Fraction as Q

from .claim import Claim
from .conditions import DELAY_TESTS, ROW_TESTS, SYMMETRIC, TESTS, build
from .matrices import (Matrix, ONE, Row, ZERO, absolute, add, definite, dense, dominant, entrywise,
                       form, minors_nonzero, minus, principal, times, transpose)
from .network import Network
from .quantities import Blocks, check_triangular, lower_continuous, lower_discrete
from .reading import Parts, UNDECIDED, need, positive, use


def symmetric(W: Matrix, gamma: list[Q]) -> bool:
    product = entrywise(W, lambda i, j, w: gamma[i] * w)
    return product == transpose(product)


def rows_pass(test: str, B: Matrix, xi: list[Q]) -> bool:
    if test == "rows and columns" and min(times(transpose(B), [1 / x for x in xi])) <= 0:
        return False
    if test == "M-matrix" and positive_off_diagonal(B):
        return False
    return min(times(B, xi)) >= 0 if test == "weak rows" else min(times(B, xi)) > 0


def positive_off_diagonal(B: Matrix) -> bool:
    return any(x > 0 for i, row in enumerate(B) for j, x in row.items() if i != j)


def check_block(test: str, B: Matrix, method: str, lists: Parts) -> None:
    n, strict = len(B), test != "semidefinite"
    need((method == "minors") == (test == "minors"), "the method does not fit the test")
    if method == "minors":
        need(n <= 24, "too many minors", UNDECIDED)
        need(minors_nonzero(dense(B, n)), "a minor is 0")
    else:
        gamma = positive(lists, "gamma", n)
        need(test != "identity" or set(gamma) == {1}, "gamma is not 1")
        need(test != "dominant" or set(lists.get("u", [])) == {1}, "u is not 1")
        M = form(B, gamma)
        need(dominant(M, positive(lists, "u", n), strict) if method == "dominance"
             else definite(M, strict or method == "rounded"), f"a block fails its {method} check")
    need(not lists, "a block has a list that it does not use")


def check_each_block(test: str, B: Matrix, blocks: Blocks) -> None:
    check_triangular(B, [members for _, members, _ in blocks])
    for method, members, lists in blocks:
        check_block(test, principal(B, members), method, lists)


def check_holds(claim: Claim, net: Network, W: Matrix, test: str, B: Matrix, parts: Parts) -> None:
    if claim.name in SYMMETRIC:
        need(symmetric(W, positive(parts, "symmetrizer", net.n)), "not a symmetrizer")
    if test in ROW_TESTS:
        return need(rows_pass(test, B, positive(parts, "multiplier", net.n)), "a row fails")
    blocks = use(parts, "block")
    need(len(blocks) == 1 or test in ("diagonal", "minors") and claim.constant is None
         and (claim.outcome == "holds" or claim.name in SYMMETRIC), "one block is needed")
    if claim.every_gain:
        W = transpose(W) if net.model == "discrete-field" else W
        test, B = "semidefinite", minus(absolute(W) if claim.name == "contraction" else W)
    elif claim.refined:
        B = (lower_discrete if net.discrete else lower_continuous)(claim, net, B, blocks, parts)
    check_each_block(test, B, blocks)


def diagonal_of_product(B: Matrix, vectors: list[tuple[Q, Row]]) -> list[Q]:
    """The s_i = (BX)_ii for X = sum of d v v'."""
    s = [ZERO] * len(B)
    for d, v in vectors:
        need(d > 0 and v and all(x.denominator == 1 for x in v.values()),
             "a vector needs a positive weight and integers, not all 0")
        for i, x in v.items():
            s[i] += d * x * sum(b * v[j] for j, b in B[i].items() if j in v)
    return s


def check_cycle(W: Matrix, cycle: list[int]) -> None:
    steps = [(W[i].get(j, ZERO), W[j].get(i, ZERO)) for i, j in zip(cycle, cycle[1:] + cycle[:1])]
    need(any((x > 0, x < 0) != (y > 0, y < 0) for x, y in steps)
         or math.prod(x for x, _ in steps) != math.prod(y for _, y in steps), "a balanced cycle")


def check_fails(test: str, B: Matrix, parts: Parts) -> None:
    if test == "M-matrix" and positive_off_diagonal(B):
        return
    if test in ROW_TESTS:
        y = use(parts, "multiplier")
        need(len(y) == len(B) and min(y) >= 0 and any(y), "y must be nonnegative and not 0")
        z = times(transpose(B), y)
        return need(max(z) <= 0 and (test != "weak rows" or any(z)), "y refutes nothing")
    if test == "diagonal" and parts.pop("transposed", False):
        B = transpose(B)
    vectors = use(parts, "vector")
    s = diagonal_of_product(B, vectors)
    need({"identity": sum(s) <= 0, "minors": len(vectors) == 1 and not any(s),
          "semidefinite": max(s) <= 0 and any(s)}.get(test, max(s) <= 0), "X refutes nothing")


def check_gamma_fails(name: str, test: str, W: Matrix, B: Matrix, parts: Parts) -> None:
    gamma = use(parts, "multiplier")
    need(len(gamma) == len(W if name in SYMMETRIC else B), "the multiplier has the wrong length")
    if min(gamma) <= 0:
        return
    if name in SYMMETRIC:
        return need(not symmetric(W, gamma), "the multiplier passes")
    if test in ROW_TESTS:
        return need(not rows_pass(test, B, gamma), "the multiplier passes")
    if test == "dominant":
        return need(not dominant(form(B, gamma), [ONE] * len(B)), "the multiplier passes")
    s = diagonal_of_product(B, use(parts, "vector"))
    total = sum(g * x for g, x in zip(gamma, s))
    need(total < 0 or total == 0 and test == "diagonal", "the vectors refute nothing")


def check_test(claim: Claim, net: Network, name: str, W: Matrix, B: Matrix, parts: Parts) -> None:
    """The test of the condition `name`, for any outcome."""
    test = (TESTS | DELAY_TESTS)[name]
    if claim.outcome == "gamma-fails":
        check_gamma_fails(name, test, W, B, parts)
    elif claim.holds:
        check_holds(claim, net, W, test, B, parts)
    elif name == "convergence" and "cycle" in parts:
        check_cycle(W, parts.pop("cycle"))
    else:
        if claim.name == "H1":
            need(symmetric(W, positive(parts, "symmetrizer", net.n)), "not a symmetrizer")
        check_fails(test, B, parts)


def check_condition(claim: Claim, net: Network, name: str, parts: Parts) -> None:
    weights = net.weights
    if claim.outcome == "fails" and claim.E is not None and "shift" in parts:
        shift = parts.pop("shift")
        need(all(abs(x) <= bound.get(j, 0) for row, bound in zip(shift, claim.E)
                 for j, x in row.items()), "the shift is past the tolerance")
        weights = add(weights, shift)
    W = net.effective(weights)
    check_test(claim, net, name, W, build(name, net, W, claim.rate), parts)
