"""A call from the Python package, against the command that it runs."""
import statistics
import sys
import timeit
from typing import Iterator

import numpy as np

from timing import GAMMACERT, ROOT, Row, Timing, measure, ratio, roomy

sys.path.insert(0, str(ROOT / "certify" / "python"))
import gammacert  # noqa: E402


def call_table() -> Iterator[Row]:
    """Python's own start, and the import, are left out."""
    yield ["`decide` on an array", "From Python", "The command", "Ratio"]
    gammacert.PROGRAM = str(GAMMACERT)
    for n in 10, 1000:
        W = np.load(roomy(n))
        assert gammacert.decide(W, activation="tanh")
        seconds = timeit.repeat(lambda: gammacert.decide(W, activation="tanh"), number=1,
                                repeat=41 if n < 100 else 5)
        call = Timing(statistics.median(seconds), 0, 0)
        command = measure(GAMMACERT, "decide", roomy(n), "--activation", "tanh", "--json")
        yield [f"{n:,} neurons", str(call), str(command), ratio(call, command)]
