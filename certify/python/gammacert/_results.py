"""What the commands answer."""
from __future__ import annotations

import dataclasses
import enum
from fractions import Fraction
from typing import Any


class Error(Exception):
    """Bad input or options, or a program that did not finish."""


class Verdict(enum.Enum):
    """The values are the program's exit codes. Only PROVED is true."""

    PROVED = 0
    REFUTED = 1  # from decide, not stable; from certify, only that the condition fails
    UNDECIDED = 3
    REJECTED = 4

    def __bool__(self) -> bool:
        return self is Verdict.PROVED


@dataclasses.dataclass(frozen=True)
class Equilibrium:
    """Exactly one equilibrium lies within `radius` of `state`, which is rounded to floats.

    If it is `stable` it attracts the states near it; otherwise it is proved unstable.
    """

    state: tuple[float, ...]
    radius: float
    stable: bool


@dataclasses.dataclass(frozen=True)
class Result:
    """True only for a proof. `details` holds all of the program's JSON."""

    verdict: Verdict
    conclusions: tuple[str, ...]
    message: str
    details: dict[str, Any] = dataclasses.field(repr=False)

    @classmethod
    def of(cls, details: dict[str, Any]) -> Result:
        return cls(Verdict[details["verdict"].upper()], tuple(details["conclusions"]),
                   details.get("message", ""), details)

    def __bool__(self) -> bool:
        return bool(self.verdict)

    @property
    def instability(self) -> tuple[str, ...]:
        """If stability is refuted: "several-equilibria", "unstable-equilibrium" or both."""
        return tuple(self.details.get("instability", ()))

    @property
    def equilibria(self) -> tuple[Equilibrium, ...]:
        """Those that were enclosed. There may be more."""
        return tuple(Equilibrium(tuple(box["state"]), box["radius"], box["stability"] == "stable")
                     for box in self.details.get("equilibria", ()))


@dataclasses.dataclass(frozen=True)
class Margin(Result):
    """`lower` has a proof and `upper` a refutation; an end that has none is None.

    The verdict is that on the network as given, so a bracket alone passes no gate.
    """

    lower: Fraction | None
    upper: Fraction | None
    unbounded: bool  # the proof holds at every gain

    @classmethod
    def of(cls, details: dict[str, Any]) -> Margin:
        verdict = Verdict[details.get("as_given", "undecided").upper()]
        lower, upper = (details.get(end) and Fraction(details[end]) for end in ("lower", "upper"))
        return cls(verdict, tuple(details["conclusions"]), details.get("message", ""), details,
                   lower, upper, details.get("unbounded", False))
