"""A call from the Python package, against the command that it runs."""
import functools
import statistics
import sys
import time
from typing import Callable, Iterator, Sequence

import numpy as np
import scipy.sparse

from timing import GAMMACERT, PROVED, ROOT, Row, Timing, ratio, roomy, run_once

sys.path.insert(0, str(ROOT / "certify" / "python"))
import gammacert  # noqa: E402


def compare(name: str, call: Callable[..., object], words: Sequence[object], runs: int) -> Row:
    """Medians, of runs in turns. Both sides must end with a proof."""
    ours, theirs = [], []
    for _ in range(runs):
        start = time.perf_counter()
        result = call(activation="tanh")
        ours.append(time.perf_counter() - start)
        seconds, code = run_once([GAMMACERT, *words, "--activation", "tanh", "--json"])
        theirs.append(seconds)
        if not result or code != PROVED:
            raise RuntimeError(f"{name} is not proved")
    own, other = (Timing(statistics.median(times), 0, PROVED) for times in (ours, theirs))
    return [name, str(own), str(other), ratio(own, other)]


def small_rows() -> Iterator[Row]:
    path, W = "small.npy", np.random.default_rng(1).normal(size=(10, 10)) / 10
    np.save(path, W)
    gammacert.decide(W, activation="tanh", output="small.cert")
    calls: dict[str, tuple[Sequence[object], Sequence[object]]] = {
        "decide": ([W], [path]), "certify": ([W], [path]),
        "check": ([W, 1], [path, "--gamma", 1]),
        "verify": (["small.cert", W], ["small.cert", "--weights", path]),
        "margin": ([W], [path]), "equilibria": ([W, 0], [path, "--input", 0])}
    for name, (arguments, words) in calls.items():
        call = functools.partial(getattr(gammacert, name), *arguments)
        yield compare(f"`{name}`, 10 neurons", call, [name, *words], 41)


def call_table(dense: int = 2000, sparse: int = 200000) -> Iterator[Row]:
    """Python's own start, and the import, are left out. The command reads a file that is there."""
    yield ["Call", "From Python", "The command", "Ratio"]
    gammacert.PROGRAM = str(GAMMACERT)
    yield from small_rows()
    yield compare(f"`decide`, {dense:,} neurons, dense",
                  functools.partial(gammacert.decide, np.load(roomy(dense))),
                  ["decide", roomy(dense)], 5)
    random = np.random.default_rng(1)
    places = random.integers(sparse, size=(2, 5 * sparse))
    W = scipy.sparse.csr_matrix((random.normal(size=5 * sparse) / 30, places), (sparse, sparse))
    scipy.sparse.save_npz("sparse.npz", W, compressed=False)
    yield compare(f"`decide`, {sparse:,} neurons, sparse", functools.partial(gammacert.decide, W),
                  ["decide", "sparse.npz"], 5)
