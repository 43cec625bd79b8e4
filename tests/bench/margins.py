"""`margin` on large networks, and how narrow the bracket on stability is."""
import statistics
import time
from typing import Iterator, Sequence

import numpy as np

import families
from timing import GAMMACERT, Row, bracket, measure, public_file

DENSE = "Ginibre", "Dale", "low rank", "feed-forward", "orthogonal", "antisymmetric"


def large_margin_table(n: int = 1000, sparse_n: int = 20000) -> Iterator[Row]:
    yield ["Network", "Options", "`lower`", "`upper`", "Time and memory"]
    cases = [(f"{name}, {n:,}", families.saved(families.FAMILIES[name], n), "")
             for name in ("Ginibre", "orthogonal", "reservoir", "cubic lattice")]
    cases += [(name, str(path), "") for name in ("olm1000", "cryg2500")
              if (path := public_file(name + ".mtx"))]
    cases.append((f"reservoir, {sparse_n:,}", families.saved(families.reservoir, sparse_n),
                  "--precision 1e-2"))
    for name, weights, options in cases:
        ends = bracket(weights, *options.split())
        timing = measure(GAMMACERT, "margin", weights, *options.split())
        yield [name, f"`{options}`" if options else "", str(ends["lower"]), str(ends["upper"]),
               timing.with_memory()]


def stability_table(n: int = 100, seeds: Sequence[int] = (1, 2, 3)) -> Iterator[Row]:
    """Medians over the seeds, of one run each."""
    yield ["Family", "Continuous: lower/upper", "Time", "Discrete: lower/upper", "Time"]
    for name in DENSE:
        row = [name]
        for model in ("local-field", "discrete"):
            ratios, seconds = [], []
            for seed in seeds:
                np.save("dense.npy", families.FAMILIES[name](n, np.random.default_rng(seed)))
                start = time.perf_counter()
                ends = bracket("dense.npy", "--of", "stability", "--activation", "tanh",
                               "--model", model)
                seconds.append(time.perf_counter() - start)
                ratios.append(ends["lower"] / ends["upper"])
            row += [f"{statistics.median(ratios):.3f}", f"{statistics.median(seconds):.2g} s"]
        yield row
