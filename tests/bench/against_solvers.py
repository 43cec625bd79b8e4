"""The search against general semidefinite solvers."""
import functools
import os
import pathlib
from typing import Iterator

import numpy as np
import scipy.sparse

import families
import networks
from timing import GAMMACERT, PROVED, REFUTED, Row, Timing, measure, planted, ratio, run_once

PEERS = ("dsdp5", "csdp", "sdpa")


@functools.cache
def peer(name: str, n: int, margin: float, limit: float = 3600) -> Timing:
    problem = pathlib.Path(f"problem{n}_{margin}.dat-s")
    if not problem.exists():
        networks.write_sdpa(problem, np.load(planted(n, margin)))
    threads = os.environ["OPENBLAS_NUM_THREADS"]
    words = ["-ds", problem, "-o", "out", "-numThreads", threads] if name == "sdpa" else [problem]
    return measure(name, *words, expect=0 if name == "dsdp5" else None, limit=limit)


@functools.cache
def ours(n: int, margin: float) -> Timing:
    return measure(GAMMACERT, "certify", planted(n, margin), "-o", "out.cert",
                   expect=PROVED if margin > 0 else REFUTED)


def search_table() -> Iterator[Row]:
    yield ["Neurons", "Margin", "`certify`", *(f"`{name}`" for name in PEERS), "Ratio"]
    for n, margin in (200, 1e-3), (200, -1e-3), (500, 1e-3), (500, -1e-3), (1000, 1e-3):
        times = [peer(PEERS[0], n, margin)]
        if n <= 500:
            limit = 60 if n <= 200 else round(1.1 * times[0].seconds)
            times += [peer(name, n, margin, limit) for name in PEERS[1:]]
        best, own = min(times, key=lambda timing: timing.seconds), ours(n, margin)
        cells = [timing.with_memory() for timing in times] + ["not run"] * (3 - len(times))
        yield [str(n), f"{margin:+g}", own.with_memory(), *cells, ratio(best, own)]


def one_dsdp_solve(weights: networks.Array) -> Timing:
    networks.write_sdpa(pathlib.Path("family.dat-s"), scipy.sparse.csr_matrix(weights).toarray())
    seconds, code = run_once(["dsdp5", "family.dat-s"])
    if code != 0:
        raise RuntimeError(f"exit code {code} from dsdp5")
    return Timing(seconds, 0, code)


def family_table(n: int = 500) -> Iterator[Row]:
    """The last row has the least ratio of each column."""
    yield ["Family", "`dsdp5`", "`certify`, 0.1% below", "Ratio", "`certify`, 0.1% above", "Ratio",
           "`margin`", "Ratio"]
    races = []
    for name, family in families.FAMILIES.items():
        file = families.saved(family, n)
        gain = families.critical_gain(file)
        solve = one_dsdp_solve(0.999 * gain * families.weights_of(family, n))
        times = [measure(GAMMACERT, "certify", file, "--gain", f"{factor * gain:.6g}", "-o",
                         "out.cert", expect=verdict)
                 for factor, verdict in ((0.999, PROVED), (1.001, REFUTED))]
        times.append(measure(GAMMACERT, "margin", file))
        yield [name, str(solve), *(cell for own in times for cell in (str(own), ratio(solve, own)))]
        races.append([(solve.seconds / own.seconds, name, ratio(solve, own)) for own in times])
    yield ["**Worst**", "", *(cell for column in zip(*races) for cell in min(column)[1:])]


def scaling_table() -> Iterator[Row]:
    yield ["Work", "Result"]
    for margin in 1e-3, -1e-3:
        large, small = ours(2000, margin), ours(1000, margin)
        yield [f"`certify`, 2,000 neurons, margin {margin:+g}",
               f"{large.with_memory()}; {ratio(large, small)} the time of 1,000"]
    own, other = ours(500, 1e-6), peer(PEERS[0], 500, 1e-6)
    yield ["`certify`, 500 neurons, margin +1e-6",
           f"{own}; {ratio(other, own)} as fast as `dsdp5`"]
    bracket, plain = measure(GAMMACERT, "margin", planted(500, 1e-3)), peer(PEERS[0], 500, 1e-3)
    yield ["`margin`, 500 neurons, to 1e-6",
           f"{bracket}; {ratio(bracket, plain)} one `dsdp5` solve"]
