"""Rational intervals, and enclosures of the activations and their slopes."""
import dataclasses
import decimal
from fractions import Fraction as Q

from .matrices import ONE, ZERO

FAR = Q(5000)  # past this, e^-t is only bounded by its value here
LINEAR_PIECES = ("relu", "leaky-relu", "sat", "clamp")


@dataclasses.dataclass(frozen=True)
class Interval:
    low: Q
    high: Q

    def __add__(self, other: "Interval") -> "Interval":
        return Interval(self.low + other.low, self.high + other.high)

    def __sub__(self, other: "Interval") -> "Interval":
        return Interval(self.low - other.high, self.high - other.low)

    def __mul__(self, other: "Interval") -> "Interval":
        ends = [a * b for a in {self.low, self.high} for b in {other.low, other.high}]
        return Interval(min(ends), max(ends))

    def size(self) -> Q:
        return max(-self.low, self.high)


def point(x: Q) -> Interval:
    return Interval(x, x)


def hull(*parts: Interval) -> Interval:
    return Interval(min(part.low for part in parts), max(part.high for part in parts))


NOTHING, UNIT = point(ZERO), point(ONE)


def decay(t: Q, bits: int) -> Interval:
    """e^-t for t >= 0. The decimal module rounds exp correctly, so a step outward is a bound."""
    if t == 0:
        return UNIT
    down, up = (decimal.Context(bits // 3 + 20, rounding)
                for rounding in (decimal.ROUND_FLOOR, decimal.ROUND_CEILING))
    top, bottom = (-min(t, FAR)).as_integer_ratio()
    low = Q(down.next_minus(down.exp(down.divide(top, bottom))))
    high = Q(up.next_plus(up.exp(up.divide(top, bottom))))
    return Interval(low if t <= FAR else ZERO, min(high, ONE))


def rounded(x: Interval, bits: int) -> Interval:
    """Outward, to about this many significant bits, which keeps the fractions short."""
    def down(y: Q) -> Q:
        unit = Q(2) ** (y.numerator.bit_length() - y.denominator.bit_length() - bits)
        return y // unit * unit

    return Interval(down(x.low), -down(-x.high))


@dataclasses.dataclass(frozen=True)
class Activation:
    """g(s) = phi(gain * s). The methods with an underscore are about phi, at one point."""
    name: str
    p: list[Q]
    gain: Q
    bits: int

    def _tail(self, s: Q) -> Interval:
        """The logistic function at -|s|."""
        e = decay(abs(s), self.bits)
        return rounded(Interval(e.low / (1 + e.low), e.high / (1 + e.high)), self.bits + 32)

    def _logistic(self, s: Q) -> Interval:
        return self._tail(s) if s < 0 else UNIT - self._tail(s)

    def _bell(self, s: Q) -> Interval:
        return self._tail(s) * (UNIT - self._tail(s))

    def kinks(self) -> list[Q]:
        return {"sat": [-ONE, ONE], "clamp": self.p}.get(self.name, [ZERO])

    def _value(self, s: Q) -> Interval:
        match self.name:
            case "tanh":
                return point(Q(2)) * self._logistic(2 * s) - UNIT
            case "logistic":
                return self._logistic(s)
            case "softsign":
                return point(s / (1 + abs(s)))
            case "silu":
                return point(s) * self._logistic(s)
            case "sat" | "clamp":
                return point(sorted([s, *self.kinks()])[1])
            case "elu" if s < 0:
                return point(self.p[0]) * (decay(-s, self.bits) - UNIT)
        return point(s if s >= 0 else s * sum(self.p))

    def _slope(self, s: Q, side: int) -> Interval:
        """At a kink, the slope on this side."""
        right_of = [(s, side) > (kink, 0) for kink in self.kinks()]
        match self.name:
            case "tanh":
                return point(Q(4)) * self._bell(2 * s)
            case "logistic":
                return self._bell(s)
            case "softsign":
                return point(1 / (1 + abs(s)) ** 2)
            case "sat" | "clamp":
                return point(Q(right_of == [True, False]))
            case "elu" if not right_of[0]:
                return point(self.p[0]) * decay(-s, self.bits)
        return UNIT if right_of[0] else point(sum(self.p, ZERO))

    def values(self, y: Interval) -> Interval:
        low, high = self.gain * y.low, self.gain * y.high
        if self.name == "silu":
            return Interval(low, high) * hull(self._logistic(low), self._logistic(high))
        return hull(*map(self._value, {low, high}))

    def slopes(self, y: Interval) -> Interval:
        """Except for SiLU, the slope is monotone between the kinks, or on each side of 0."""
        low, high = self.gain * y.low, self.gain * y.high
        if self.name == "silu":
            bells = [self._bell(s) for s in (low, high, sorted([low, ZERO, high])[1])]
            found = (hull(self._logistic(low), self._logistic(high))
                     + Interval(low, high) * hull(*bells))
        else:
            inside = [(s, side) for s in self.kinks() if low < s < high for side in (-1, 1)]
            found = hull(*(self._slope(*at) for at in ((low, 1), (high, -1), *inside)))
        return point(self.gain) * found

    def slope_at(self, y: Q) -> Interval:
        """At a kink, the larger of the two."""
        found = self.slopes(point(y))
        return point(found.high) if self.name in LINEAR_PIECES else found
