"""docs/delays.md: the three tests for networks with delays."""
import itertools
import math
from fractions import Fraction as Q

from .claim import Claim
from .matrices import (Matrix, ONE, Row, ZERO, absolute, add, beside, definite, diagonal, entrywise,
                       form, minus, principal, scaled, transpose, two_by_two)
from .multipliers import check_each_block, check_test, diagonal_of_product
from .network import Network
from .quantities import check_triangular
from .reading import Parts, need, positive, use


def couplings(net: Network) -> Matrix:
    """G: the sizes of all weights, without the negative diagonal entries of W0."""
    return add(entrywise(net.weights, lambda i, j, w: max(w, ZERO) if i == j else abs(w)),
               absolute(net.parts["delayed"]))


def dissipation(net: Network, W: Matrix) -> Matrix:
    return add(diagonal(a / L for a, L in zip(net.a, net.high)), minus(W))


def inverse_root(x: Q, upward: bool) -> Q:
    root = Q(math.isqrt(x.denominator), math.isqrt(x.numerator))
    if root * root * x == 1:
        return root
    return Q(math.isqrt((1 << 120) // x) + upward, 1 << 60)


def delay_matrix(claim: Claim, net: Network, name: str) -> Matrix:
    """The B of the two tests that have one."""
    if name == "delay-any":
        return dissipation(net, couplings(net))
    late = scaled(net.parts["delayed"], inverse_root(1 - claim.slope, claim.holds))
    return two_by_two(dissipation(net, add(net.weights, late)), late,
                      diagonal([Q(-2)] * net.n), diagonal([ONE] * net.n))


def check_common_holds(claim: Claim, net: Network, parts: Parts) -> None:
    B, W1 = dissipation(net, net.weights), net.parts["delayed"]
    history, blocks = use(parts, "history"), use(parts, "block")
    need(claim.outcome == "holds" or len(blocks) == 1, "one block is needed")
    for M in B, W1:
        check_triangular(M, [members for _, members, _ in blocks])
    for method, members, lists in blocks:
        gamma, H = positive(lists, "gamma", len(members)), principal(history, members)
        need(method == "rounded" and not lists and H == transpose(H), "bad block")
        corner = entrywise(principal(W1, members), lambda i, j, w: -gamma[i] * w)
        F = two_by_two(add(scaled(form(principal(B, members), gamma), Q(2)), minus(H)), corner,
                       transpose(corner), scaled(H, 1 - claim.slope))
        need(definite(F, True), "F is not positive definite")


def pair_sums(claim: Claim, net: Network, vectors: list[tuple[Q, Row]]) -> list[Q]:
    """The s_i of pairs (f, h), whose S must be definite where they live."""
    n = net.n
    rows = beside(dissipation(net, net.weights), minus(net.parts["delayed"]), n)
    s = diagonal_of_product(rows + [{}] * n, vectors)[:n]
    S: Matrix = [{} for _ in range(n)]
    for weight, v in vectors:
        for i, j in itertools.product(v, v):
            if (i < n) == (j < n):
                term = weight * v[i] * v[j] * (ONE if i < n else claim.slope - 1)
                S[i % n][j % n] = S[i % n].get(j % n, ZERO) + term
    need(definite(principal(S, [i for i in range(n) if S[i]]), True), "S is not positive definite")
    return s


def check_common_fails(claim: Claim, net: Network, parts: Parts) -> None:
    gamma = use(parts, "multiplier") if claim.outcome == "gamma-fails" else []
    if gamma:
        need(len(gamma) == net.n, "the multiplier has the wrong length")
        if min(gamma) <= 0:
            return
    if "ratio" in parts:
        z, W1 = parts.pop("ratio"), net.parts["delayed"]
        need(len(z) <= 2 and (1 - claim.slope) * sum(x * x for x in z) <= 1, "bad ratio")
        B = dissipation(net, add(net.weights, scaled(W1, z[0])))
        if len(z) == 2:
            B, gamma = two_by_two(B, scaled(W1, z[1]), scaled(W1, -z[1]), B), 2 * gamma
        turned = not gamma and parts.pop("transposed", False)
        s = diagonal_of_product(transpose(B) if turned else B, use(parts, "vector"))
    else:
        s = pair_sums(claim, net, use(parts, "vector"))
    need((sum(g * x for g, x in zip(gamma, s)) if gamma else max(s)) <= 0, "nothing is refuted")


def check_delays(claim: Claim, net: Network, name: str, parts: Parts) -> None:
    if claim.every_gain:
        check_each_block("semidefinite", minus(couplings(net)), use(parts, "block"))
    elif name != "delay-common":
        check_test(claim, net, name, net.weights, delay_matrix(claim, net, name), parts)
    else:
        (check_common_holds if claim.holds else check_common_fails)(claim, net, parts)
