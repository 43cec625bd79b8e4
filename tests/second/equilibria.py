"""docs/equilibria.md: boxes that each hold one equilibrium, stable or unstable."""
import dataclasses
import itertools
from collections.abc import Iterable, Sequence
from fractions import Fraction as Q

from .intervals import Activation, Interval, NOTHING, UNIT, point, rounded
from .matrices import (Matrix, ONE, ZERO, absolute, add, beside, definite, dense, diagonal, minus,
                       product, quadratic, symmetric_part, transpose)
from .network import CELLS, ENCLOSED, FIELDS, Network
from .reading import Parts, need, positive, shaped


@dataclasses.dataclass(frozen=True)
class Signal:
    """Encloses a function on a box, and its derivative by each coordinate of the state."""
    value: Interval
    gradient: dict[int, Interval]


def chain(value: Interval, terms: Iterable[tuple[Interval, Signal]]) -> Signal:
    """The chain rule, from the derivative by each argument."""
    gradient: dict[int, Interval] = {}
    for factor, argument in terms:
        for j, x in argument.gradient.items():
            gradient[j] = gradient.get(j, NOTHING) + factor * x
    return Signal(value, gradient)


def affine(M: Matrix, x: Sequence[Signal], constants: Sequence[Q]) -> list[Signal]:
    return [chain(sum((point(w) * x[j].value for j, w in row.items()), point(c)),
                  ((point(w), x[j]) for j, w in row.items())) for row, c in zip(M, constants)]


def activate(g: Activation, y: Signal) -> Signal:
    return chain(g.values(y.value), [(g.slopes(y.value), y)])


def multiply(a: Signal, b: Signal) -> Signal:
    return chain(a.value * b.value, [(b.value, a), (a.value, b)])


def plus(a: Signal, b: Signal) -> Signal:
    return chain(a.value + b.value, [(UNIT, a), (UNIT, b)])


def cell_step(net: Network, q: list[Q], x: list[Signal], bits: int) -> list[Signal]:
    N, lstm = net.n, net.model == "lstm"
    logistic, tanh = (Activation(name, [], ONE, bits) for name in ("logistic", "tanh"))
    gates = [activate(logistic, y) for y in affine(net.parts["gates"], x, q[:2 * N] + q[3 * N:])]
    inner = affine(net.weights, x, q[2 * N:3 * N] if lstm else net.parts["bias"])
    if lstm:
        memory = [plus(multiply(gates[N + i], x[N + i]), multiply(gates[i], activate(tanh, y)))
                  for i, y in enumerate(inner)]
        return [multiply(o, activate(tanh, s)) for o, s in zip(gates[2 * N:], memory)] + memory
    following = []
    for h, y, r, u, constant in zip(x, inner, gates, gates[N:], q[2 * N:]):
        new = activate(tanh, plus(Signal(point(constant), {}), multiply(r, y)))
        rest = UNIT - u.value
        following.append(chain(rest * new.value + u.value * h.value,
                               [(rest, new), (u.value, h), (h.value - new.value, u)]))
    return following


def arguments(net: Network, q: list[Q], x: list[Signal]) -> list[Signal]:
    """Those of g, for a model with a Lur'e form."""
    return x if net.model in FIELDS else affine(net.lure()[2], x, q)


def right_side(net: Network, q: list[Q], x: list[Signal], bits: int) -> list[Signal]:
    if net.model in CELLS:
        return cell_step(net, q, x, bits)
    A, B, _, _ = net.lure()
    f = [activate(Activation(net.phi, net.p, k, bits), y)
         for k, y in zip(net.k, arguments(net, q, x))]
    r = [ZERO] * len(x)
    if net.model in FIELDS:
        r = [y * (a if net.discrete else 1 / c) for y, a, c in zip(q, net.a, net.c)]
    return affine(beside(A, B, len(x)), x + f, r)


def box_signals(centre: list[Q], radii: list[Q]) -> list[Signal]:
    return [Signal(Interval(c - r, c + r), {i: point(r)})
            for i, (c, r) in enumerate(zip(centre, radii))]


def norm(M: Matrix) -> Q:
    return max(sum(row.values(), ZERO) for row in absolute(M) + absolute(transpose(M)))


def check_decrease(net: Network, q: list[Q], c: list[Q], radii: list[Q], P: Matrix,
                   bits: int) -> None:
    at_centre = right_side(net, q, [Signal(point(x), {}) for x in c], bits)
    epsilon = sum(((F.value - point(x * net.discrete)).size() / r
                   for F, x, r in zip(at_centre, c, radii)), ZERO)
    on_box = [{j: rounded(point(1 / r) * d, bits) for j, d in F.gradient.items()}
              for F, r in zip(right_side(net, q, box_signals(c, radii), bits), radii)]
    J = [{j: (d.low + d.high) / 2 for j, d in row.items()} for row in on_box]
    delta = norm([{j: (d.high - d.low) / 2 for j, d in row.items()} for row in on_box])
    PJ, j = product(P, J), norm(J)
    if net.discrete:
        M = add(P, minus(product(transpose(J), PJ)))
        loss = delta * (2 * j + delta) + epsilon * (1 + j + delta)
    else:
        M, loss = minus(symmetric_part(PJ)), delta + epsilon
    need(definite(add(M, diagonal([-norm(P) * loss] * len(c))), True), "the form does not decrease")


def is_power_of_two(x: Q) -> bool:
    size = x.numerator * x.denominator
    return 0 < size <= 1 << 4096 and size.bit_count() == 1


def check_equilibria(net: Network, q: list[Q], parts: Parts) -> tuple[list[Signal], bool]:
    """The first box, and whether the list refutes stability."""
    need(net.phi in ENCLOSED, "this activation has no enclosure")
    n, (bits,) = net.states, positive(parts, "precision", 1)
    need(bits.denominator == 1 and 16 <= bits <= 4096, "bad precision")
    K = len(parts["centres"][0]) if "centres" in parts else 1
    centres, radii, escapes = (dense(shaped(parts, key, K, n), n)
                               for key in ("centres", "radii", "escapes"))
    forms = shaped(parts, "forms", K * n, n)
    need(all(map(is_power_of_two, itertools.chain(*radii))), "a radius is no power of 2")
    need(all(x.denominator == 1 and abs(x) < 1 << 53
             for x in itertools.chain(*escapes, *(row.values() for row in forms))), "bad integers")
    need(all(j <= i % n for i, row in enumerate(forms) for j in row), "a form is not triangular")
    for (c, r), (d, s) in itertools.combinations(zip(centres, radii), 2):
        need(any(abs(c[i] - d[i]) > r[i] + s[i] for i in range(n)), "two boxes meet")
    for k, v in enumerate(escapes):
        lower = forms[k * n:(k + 1) * n]
        P = [row | column for row, column in zip(lower, transpose(lower))]
        check_decrease(net, q, centres[k], radii[k], P, int(bits) + 32)
        need(quadratic(P, v) < 0 if any(v) else definite(P, True), "the form has the wrong sign")
    return box_signals(centres[0], radii[0]), K > 1 or any(escapes[0])
