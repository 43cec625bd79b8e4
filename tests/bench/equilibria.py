"""One equilibrium with its proof, against SciPy's Newton's method and eigenvalues without one."""
import statistics
import time
from typing import Callable, Iterator, Sequence

import numpy as np
import scipy.linalg
from scipy.special import expit

from networks import Array
from timing import GAMMACERT, VERIFIER, Row, Timing, measure, ratio

System = tuple[int, Callable[[Array], Array], Callable[[Array], Array], list[object]]


def tanh_field(n: int) -> System:
    """x' = -x + W tanh x + q: its order, velocity and Jacobian, and the options that name it."""
    rng = np.random.default_rng(n)
    W, q = rng.normal(size=(n, n)) * 1.1 / np.sqrt(n), rng.normal(size=n)
    np.save("field.npy", W)
    np.save("input.npy", q)
    return (n, lambda x: W @ np.tanh(x) + q - x, lambda x: W / np.cosh(x)**2 - np.eye(n),
            ["field.npy", "--activation", "tanh", "--input", "input.npy"])


def lstm(n: int) -> System:
    """Random weights in single precision, with the usual bias of 1 on the forget gate."""
    rng = np.random.default_rng(n)
    single = (rng.normal(size=(4 * n, n)) / np.sqrt(n)).astype("f")
    bias = (rng.normal(size=4 * n) / 4 + np.repeat([0, 1, 0, 0], n)).astype("f")
    np.savez("cell.npz", weight_hh_l0=single, weight_ih_l0=np.ones((4 * n, 1), "f"),
             bias_ih_l0=bias, bias_hh_l0=0 * bias)
    W = single.astype(float).reshape(4, n, n)

    def gates(x: Array) -> tuple[Array, ...]:
        i, f, g, o = W @ x[:n] + bias.reshape(4, n)
        return expit(i), expit(f), np.tanh(g), expit(o)

    def velocity(x: Array) -> Array:
        i, f, g, o = gates(x)
        c = f * x[n:] + i * g
        return np.concatenate([o * np.tanh(c), c]) - x

    def jacobian(x: Array) -> Array:
        i, f, g, o = gates(x)
        t = np.tanh(f * x[n:] + i * g)
        paths = np.array([g * i * (1 - i), x[n:] * f * (1 - f), i * (1 - g * g)])
        of_c = np.hstack([np.einsum("ki,kij->ij", paths, W[:3]), np.diag(f)])
        of_h = (o * (1 - t * t))[:, None] * of_c
        of_h[:, :n] += (t * o * (1 - o))[:, None] * W[3]
        return np.vstack([of_h, of_c]) - np.eye(2 * n)

    return 2 * n, velocity, jacobian, ["cell.npz", "--input", 0]


def scipy_seconds(system: System) -> float:
    """Newton's method starts where 50 unit steps from 0 end, since it may diverge from 0."""
    order, velocity, jacobian, _ = system
    start = time.perf_counter()
    x = np.zeros(order)
    for _ in range(50):
        x += velocity(x)
    for _ in range(50):
        step = scipy.linalg.solve(jacobian(x), velocity(x))
        x -= step
        if np.linalg.norm(step) < 1e-12 * np.linalg.norm(x):
            scipy.linalg.eigvals(jacobian(x))
            return time.perf_counter() - start
    raise RuntimeError("Newton's method did not converge")


def equilibria_table(sizes: Sequence[int] = (64, 128, 256)) -> Iterator[Row]:
    """The fields have four times as many neurons as the cells have units."""
    yield ["Network", "`equilibria`", "SciPy, unproved", "Ratio", "`gammacert-verify`"]
    for name, family, factor in ("LSTM, {} units", lstm, 1), ("tanh, {} neurons", tanh_field, 4):
        for n in (factor * size for size in sizes):
            system = family(n)
            ours = measure(GAMMACERT, "equilibria", *system[3], "-o", "equilibria.cert")
            peer = Timing(statistics.median(scipy_seconds(system) for _ in range(3)), 0, 0)
            yield [name.format(n), ours.with_memory(), str(peer), ratio(ours, peer),
                   str(measure(VERIFIER, "equilibria.cert"))]
