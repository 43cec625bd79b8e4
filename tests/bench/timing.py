"""Whole-process wall time and peak memory, and the inputs that several tables share."""
import dataclasses
import functools
import json
import math
import os
import pathlib
import statistics
import subprocess
import sys
import time
from typing import Optional, Sequence

import numpy as np

import networks

ROOT = pathlib.Path(__file__).resolve().parents[2]
BUILD = pathlib.Path(os.environ.get("GAMMACERT_BUILD", ROOT / "build")).resolve()
GAMMACERT, VERIFIER = BUILD / "gammacert", BUILD / "gammacert-verify"
PROVED, REFUTED, UNDECIDED, REJECTED = 0, 1, 3, 4
STOPPED = 124  # by timeout(1)

Row = list[str]
COMPARED: list[Row] = [["Command", "This build", "The other", "Time ratio", "Memory ratio"]]


@dataclasses.dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float
    exit_code: int

    def __str__(self) -> str:
        digits = float(f"{self.seconds:.2g}" if self.seconds < 100 else round(self.seconds))
        text = f"{1000 * digits:g} ms" if digits < 1 else f"{digits:g} s"
        return f"over {text}" if self.exit_code == STOPPED else text

    def with_memory(self) -> str:
        return f"{self}, {self.megabytes:.0f} MB"


def run_once(command: Sequence[object], stdin: str = os.devnull) -> tuple[float, int]:
    with open(stdin, "rb") as source:
        start = time.perf_counter()
        done = subprocess.run([str(word) for word in command], stdin=source,
                              stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=False)
        return time.perf_counter() - start, done.returncode


def measure_each(commands: Sequence[Sequence[object]], expect: Optional[int], limit: float,
                 stdin: str) -> list[Timing]:
    """Medians of up to 41 runs, in turns: as many as fit 1 s, 3 if they fit 60 s, or else one."""
    firsts = []
    for command in commands:
        seconds, code = run_once(["time", "-qf%M", "-opeak", "timeout", limit, *command], stdin)
        if expect is not None and code != expect:
            raise RuntimeError(f"exit code {code}, not {expect}, from {command}")
        firsts.append(Timing(seconds, int(pathlib.Path("peak").read_text()) / 1000, code))
    longest = max(first.seconds for first in firsts)
    count = 2 if longest > 0.3 else min(41, int(1 / longest))
    if longest > 20 or any(first.exit_code == STOPPED for first in firsts):
        count = 0
    rounds = [[run_once(command, stdin)[0] for command in commands] for _ in range(count)]
    rounds += [[first.seconds for first in firsts]] * (count <= 2)
    return [dataclasses.replace(first, seconds=statistics.median(times))
            for first, times in zip(firsts, zip(*rounds))]


def measure(*command: object, expect: Optional[int] = PROVED, limit: float = 3600,
            stdin: str = os.devnull) -> Timing:
    """With --against, our programs take turns with those of the other build."""
    commands, other = [command], os.environ.get("GAMMACERT_AGAINST")
    if other and command[0] in (GAMMACERT, VERIFIER):
        commands.insert(0, (pathlib.Path(other, pathlib.Path(str(command[0])).name), *command[1:]))
    *others, own = measure_each(commands, expect, limit, stdin)
    print(own.with_memory(), *command, file=sys.stderr)
    for timing in others:
        words = " ".join(pathlib.Path(str(word)).name for word in command)
        COMPARED.append([words, own.with_memory(), timing.with_memory(),
                         f"{own.seconds / timing.seconds:.2f}",
                         f"{own.megabytes / timing.megabytes:.2f}"])
    return own


def bracket(*arguments: object) -> dict[str, float]:
    """The ends that `margin` proves, as "lower" and "upper"."""
    done = subprocess.run([str(word) for word in (GAMMACERT, "margin", *arguments, "--json")],
                          check=True, capture_output=True)
    result = json.loads(done.stdout)
    return {end: float(result[end]) for end in ("lower", "upper") if result[end]}


def ratio(a: Timing, b: Timing) -> str:
    value = a.seconds / b.seconds
    return f"{value:.{max(0, 1 - math.floor(math.log10(value)))}f}×"


@functools.cache
def planted(n: int, margin: float) -> str:
    name = f"planted{n}_{margin}.npy"
    np.save(name, networks.planted_dense(n, margin, seed=n))
    return name


@functools.cache
def roomy(n: int) -> str:
    np.save(f"roomy{n}.npy", networks.roomy_dense(n, seed=n))
    return f"roomy{n}.npy"


@functools.cache
def small_world(n: int) -> str:
    """Of mean degree 5."""
    name = f"world{n}.mtx"
    subprocess.run([str(GAMMACERT), "generate", "small-world", "--neurons", str(n), "--p",
                    repr(1 / n), "-o", name], check=True, capture_output=True)
    return name


def public_file(name: str) -> Optional[pathlib.Path]:
    """A published matrix, if it lies under the folder given as --data."""
    folder = os.environ.get("GAMMACERT_DATA")
    return next(pathlib.Path(folder).rglob(name), None) if folder else None
