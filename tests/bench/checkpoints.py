"""One small layer of a large checkpoint, against torch.load."""
import functools
import importlib
import os
import statistics
import timeit
from typing import Iterator

from timing import GAMMACERT, Row, Timing, measure, ratio

SIDE = 500  # of each other array, which then has 1 MB


def checkpoint_table(megabytes: int = 100) -> Iterator[Row]:
    """Ours is the whole process. Theirs is the call alone, in a Python that has imported torch."""
    torch = importlib.import_module("torch")
    torch.manual_seed(1)
    state = {f"block{k}.weight": torch.randn(SIDE, SIDE) for k in range(megabytes)}
    state.update(torch.nn.LSTM(32, 32).state_dict(prefix="rnn."))
    yield [f"An LSTM of 32 units in {megabytes} MB", "`import`", "`torch.load`", "Ratio"]
    for name, zipped in ("zip", True), ("legacy", False):
        torch.save(state, "large.pt", _use_new_zipfile_serialization=zipped)
        own = measure(GAMMACERT, "import", "large.pt")
        calls = timeit.repeat(functools.partial(torch.load, "large.pt"), number=1, repeat=7)
        other = Timing(statistics.median(calls), 0, 0)
        yield [name, own.with_memory(), str(other), ratio(other, own)]
    os.remove("large.pt")
