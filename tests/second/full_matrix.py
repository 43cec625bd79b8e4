"""docs/full-matrix.md. A signal is the matrix that makes it from the form's variables."""
from fractions import Fraction as Q

from .matrices import (Matrix, ONE, ZERO, add, definite, diagonal, dominant, minus, principal,
                       product, quadratic, scaled, symmetric_part, transpose)
from .multipliers import check_each_block
from .network import Network, ODD
from .reading import Parts, need, positive, shaped, use


class Form:
    """A quadratic form in the state and in the outputs f of some steps."""

    def __init__(self, net: Network, steps: int) -> None:
        A, B, C, D = net.lure()
        self.order = net.states + steps * net.n
        variables = diagonal([ONE] * self.order)
        self.M = scaled(variables, ZERO)
        self.f = [variables[at:at + net.n] for at in range(net.states, self.order, net.n)]
        self.x, self.y = [variables[:net.states]], []
        for f in self.f:
            self.y.append(add(product(C, self.x[-1]), product(D, f)))
            self.x.append(add(product(A, self.x[-1]), product(B, f)))
        self.rho = [add(product(diagonal(net.high), y), minus(f)) for y, f in zip(self.y, self.f)]

    def subtract(self, u: Matrix, Y: Matrix, v: Matrix) -> None:
        """Takes away u'Yv."""
        self.M = add(self.M, minus(product(transpose(u, self.order), product(Y, v))))

    def add_decrease(self, P: Matrix, state: Matrix, following: Matrix, discrete: bool) -> None:
        if discrete:
            self.subtract(state, minus(P), state)
            self.subtract(following, P, following)
        else:
            self.subtract(state, scaled(P, Q(2)), following)


def multipliers(parts: Parts, key: str, length: int) -> list[Q]:
    values: list[Q] = use(parts, key)
    need(len(values) == length and min(values) >= 0, f"{key} needs {length} numbers, none below 0")
    return values


def storage(parts: Parts, order: int) -> Matrix:
    P = shaped(parts, "storage", order, order)
    need(P == transpose(P), "the storage is not symmetric")
    return P


def zames_falb(net: Network, parts: Parts) -> tuple[Matrix, Form]:
    n, (lags,) = net.n, positive(parts, "lags", 1)
    need(lags.denominator == 1 and lags <= 32, "bad lags")
    k = int(lags)
    P, F = storage(parts, net.states + k * n), Form(net, k + 1)
    F.add_decrease(P, sum(F.f[:-1], F.x[0]), sum(F.f[1:], F.x[1]), True)
    F.subtract(F.f[k], diagonal(multipliers(parts, "sector", n)), F.rho[k])
    for key, u, v in ("lagged-output", F.rho, F.f), ("lagged-slack", F.f, F.rho):
        weights = multipliers(parts, key, k * n)
        for j in range(1, k + 1):
            F.subtract(u[k], diagonal(weights[(j - 1) * n:j * n]), add(v[k], minus(v[k - j])))
    return principal(P, range(net.states)), F


def subtract_repeated(F: Form, net: Network, parts: Parts) -> None:
    M = shaped(parts, "coupling", net.n, net.n)
    odd = net.phi in ODD or net.phi == "clamp" and sum(net.p) == 0
    need(all(dominant(N, [ONE] * net.n, False) for N in (M, transpose(M))), "M is not dominant")
    need(odd or all(x < 0 for i, row in enumerate(M) for j, x in row.items() if i != j),
         "M has a positive coupling")
    F.subtract(F.rho[0], M, F.f[0])


def subtract_cone(F: Form, net: Network, parts: Parts) -> None:
    w = F.f[0] + minus(F.rho[0]) + F.x[0] * (net.model == "discrete" and min(net.a) == 1)
    N = shaped(parts, "coupling", len(w), len(w))
    need(all(x > 0 or abs(i - j) == net.n and max(i, j) < 2 * net.n
             for i, row in enumerate(N) for j, x in row.items()), "N has a negative entry")
    F.subtract(w, N, w)


def one_step(name: str, net: Network, parts: Parts) -> tuple[Matrix, Form]:
    P, F, at_0 = storage(parts, net.states), Form(net, 1), name in ("repeated", "relu-cone")
    F.add_decrease(P, F.x[0], F.x[1], net.discrete)
    excess = F.f[0] if at_0 else add(F.f[0], minus(product(diagonal(net.low), F.y[0])))
    if at_0:
        (subtract_repeated if name == "repeated" else subtract_cone)(F, net, parts)
    else:
        F.subtract(excess, diagonal(multipliers(parts, "sector", net.n)), F.rho[0])
    if name != "circle" and not net.discrete and not net.feedthrough:
        for key, signal in ("integral-low", excess), ("integral-high", F.rho[0]):
            F.subtract(signal, diagonal(multipliers(parts, key, net.n)),
                       product(net.lure()[2], F.x[1]))
    if at_0 and net.feedthrough:
        B, blocks = add(diagonal(1 / L for L in net.high), minus(net.weights)), use(parts, "block")
        check_each_block("diagonal", B, blocks)
    return P, F


def check_counterexample(net: Network, parts: Parts) -> None:
    if len(sector := parts.get("sector", [])) == net.n and min(sector) < 0:
        del parts["sector"]
        storage(parts, net.states)
        return
    (P, F), v = one_step("circle", net, parts), use(parts, "counterexample")
    need(any(v) and len(v) in (len(P), F.order)
         and quadratic(P if len(v) == len(P) else F.M, v) <= 0, "this is no counterexample")


def check_full(name: str, outcome: str, net: Network, parts: Parts) -> None:
    if outcome == "gamma-fails":
        return check_counterexample(net, parts)
    P, F = zames_falb(net, parts) if name == "zames-falb" else one_step(name, net, parts)
    need(definite(P, True), "the storage is not positive definite")
    need(definite(symmetric_part(F.M), True), "the form is not positive definite")
