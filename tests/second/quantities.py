"""A tolerance, and the constant of a rate. Each lowers the B that the blocks must then pass."""
import itertools
from fractions import Fraction as Q

from .claim import Claim
from .matrices import (Matrix, ONE, ZERO, absolute, add, diagonal, dominant, entrywise, form, minus,
                       principal, product, times, transpose, two_by_two)
from .network import MONOTONE, Network
from .reading import Parts, need, positive

Blocks = list[tuple[str, list[int], Parts]]


def check_triangular(B: Matrix, blocks: list[list[int]]) -> None:
    need(sorted(itertools.chain(*blocks)) == list(range(len(B))), "blocks must list each row once")
    place = {i: at for at, members in enumerate(blocks) for i in members}
    need(all(place[j] <= place[i] for i, row in enumerate(B) for j in row), "not block triangular")


def gathered_gamma(blocks: Blocks, order: int) -> list[Q]:
    found = sorted(pair for _, members, lists in blocks
                   for pair in zip(members, positive(dict(lists), "gamma", len(members))))
    need([i for i, _ in found] == list(range(order)), "blocks must list each row once")
    return [gamma for _, gamma in found]


def check_spread(M: Matrix, blocks: Blocks, parts: Parts) -> None:
    spread = positive(parts, "spread", len(M))
    for _, members, _ in blocks:
        need(dominant(principal(M, members), [spread[i] for i in members]), "too little reserve")


def check_constant(K: Q, rate: Q, net: Network, V: Matrix, gamma: list[Q], m: Q) -> None:
    def nu(x: list[Q]) -> Q:
        return max(times(transpose(V), [a * b for a, b in zip(x, times(V, [ONE] * net.n))]))

    c, gL = net.c, [g * L for g, L in zip(gamma, net.high)]
    h = min(a - rate * x for a, x in zip(net.a, c))
    if net.model == "local-field":
        factor = nu([ONE] * net.n) / (4 * m * h)
        square = max(x * (1 + y * factor) for x, y in zip(c, gL)) / min(c)
    elif min(c) == max(c):
        square = 1 + nu(gL) / (4 * m * h)
    else:
        K, square = K - 1, (nu([g * g for g in gamma]) / m + nu(gL) / 2) / (m * rate * min(c))
    need(K >= 0 and K * K >= square, "the constant is too small")


def lower_continuous(claim: Claim, net: Network, B: Matrix, blocks: Blocks, parts: Parts) -> Matrix:
    gamma, V = gathered_gamma(blocks, net.n), absolute(net.effective(net.weights))
    if claim.E is not None:
        E = entrywise(claim.E, lambda i, j, e: net.s[i] * e)
        R = diagonal(positive(parts, "reserve", net.n))
        B, V, rest = add(B, minus(R)), add(V, E), add(R, minus(E))
        check_triangular(rest, [members for _, members, _ in blocks])
        check_spread(form(rest, gamma), blocks, parts)
    if claim.constant is not None:
        (m,) = positive(parts, "floor", 1)
        B = add(B, diagonal(-m / g for g in gamma))
        check_constant(claim.constant, claim.rate, net, V, gamma, m)
    return B


def lower_discrete(claim: Claim, net: Network, B: Matrix, blocks: Blocks, parts: Parts) -> Matrix:
    n, rate, field = net.n, claim.rate, net.model == "discrete-field"
    gamma, monotone = gathered_gamma(blocks, 2 * n), net.phi in MONOTONE
    if claim.constant is not None:
        need(rate < min(net.a), "no constant at this rate")
        weights = [g * (a * a if field else ONE) / (a * (2 - a - rate) if monotone else a - rate)
                   for g, a in zip(gamma, net.a)]
        need(claim.constant >= 0 and claim.constant ** 2 >= max(weights) / min(weights),
             "the constant is too small")
    if claim.E is None:
        return B
    a, zero, one = net.a if monotone else [ONE] * n, diagonal([ZERO] * n), diagonal([ONE] * n)
    G = two_by_two(one, diagonal(-2 * x for x in a), zero, one)
    E = two_by_two(zero, zero, transpose(claim.E) if field else claim.E, zero)
    for M in B, G, E:
        check_triangular(M, [members for _, members, _ in blocks])
    reserve = positive(parts, "reserve", 2 * n)
    z = [g * r for g, r in zip(gamma, reserve)]
    z[n:] = [z[n + i] - a[i] ** 2 * z[i] for i in range(n)]
    check_spread(add(diagonal(z), minus(form(E, gamma))), blocks, parts)
    return add(B, minus(product(diagonal(reserve), G)))
