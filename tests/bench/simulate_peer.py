"""What `gammacert simulate` does for a local-field tanh network, with SciPy's solve_ivp.

Prints the state at the horizon as the last row of `simulate --samples 1 --csv -` would.
"""
import argparse
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.integrate import solve_ivp

Array = NDArray[np.float64]


def vector(argument: str, n: int) -> Array:
    """One number for all neurons, or a .npy file."""
    values = np.load(argument) if argument.endswith(".npy") else float(argument)
    return np.full(n, values, dtype=np.float64)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", help="a .npy file")
    parser.add_argument("--method", required=True,
                        choices=["RK23", "RK45", "DOP853", "LSODA", "BDF", "Radau"])
    parser.add_argument("--start", required=True)
    parser.add_argument("--input", default="0")
    parser.add_argument("--horizon", type=float, required=True)
    parser.add_argument("--rtol", type=float, default=1e-7)
    parser.add_argument("--atol", type=float, default=1e-9)
    options = parser.parse_args()
    weights: Array = np.load(options.weights)
    n = len(weights)
    drive = vector(options.input, n)

    def velocity(_: float, u: Array) -> Array:
        change: Array = weights @ np.tanh(u) - u + drive
        return change

    def jacobian(_: float, u: Array) -> Array:
        matrix: Array = weights * (1 - np.tanh(u) ** 2) - np.eye(n)
        return matrix

    implicit = options.method in ("LSODA", "BDF", "Radau")
    extra: dict[str, Any] = {"jac": jacobian} if implicit else {}
    result = solve_ivp(velocity, (0, options.horizon), vector(options.start, n), options.method,
                       rtol=options.rtol, atol=options.atol, **extra)
    if not result.success:
        raise SystemExit(result.message)
    print(",".join(f"{x:.15g}" for x in (1, result.t[-1], *result.y[:, -1])))


if __name__ == "__main__":
    main()
