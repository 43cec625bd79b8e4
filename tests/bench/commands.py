"""Every other command, and every file format."""
import gzip
import json
import pathlib
import subprocess
import sys
from typing import Callable, Iterator

import numpy as np
import scipy.io
import scipy.sparse

from networks import Array
from timing import (GAMMACERT, REFUTED, REJECTED, STOPPED, UNDECIDED, Row, Timing, measure,
                    planted, public_file, ratio, roomy, small_world)


def save_gamma(certificate: str) -> None:
    with open("gamma.txt", "w") as file:
        subprocess.run([GAMMACERT, "show", certificate, "--gamma"], stdout=file, check=True)


def compared(work: str, own: Timing, name: str, other: Timing) -> Row:
    return [work, str(own), f"{name}: {other}", ratio(own, other)]


def read_all(name: str) -> Timing:
    """Reading with next to nothing after it: at this gain one diagonal entry refutes."""
    return measure(GAMMACERT, "certify", name, "--gain", 1e9, expect=REFUTED)


def final_state(command: list[object]) -> Array:
    lines = subprocess.check_output([str(word) for word in command], text=True).splitlines()
    return np.array(lines[-1].split(","), dtype=float)


def simulation_row() -> Row:
    """Our tolerance is the tighter one, so that our error is no larger than SciPy's."""
    random = np.random.default_rng(1)
    np.save("w.npy", random.normal(size=(1000, 1000)) * 0.6 / np.sqrt(1000))
    np.save("start.npy", random.uniform(-2, 2, 1000))
    np.save("input.npy", random.uniform(-1, 1, 1000))
    setting = ["w.npy", "--start", "start.npy", "--input", "input.npy", "--horizon", 20]

    def scipy_run(method: str, rtol: float) -> list[object]:
        return [sys.executable, pathlib.Path(__file__).with_name("simulate_peer.py"), *setting,
                "--method", method, "--rtol", rtol, "--atol", rtol / 100]

    own = [GAMMACERT, "simulate", *setting, "--activation", "tanh", "--rtol", 1e-10, "--atol",
           1e-12, "--samples", 1, "--csv", "-"]
    times = {name: measure(*scipy_run(name, 1e-8)) for name in ("RK45", "DOP853", "LSODA", "BDF")}
    best = min(times, key=lambda name: times[name].seconds)
    truth = final_state(scipy_run("DOP853", 1e-13))
    errors = [abs(final_state(run) - truth).max() for run in (own, scipy_run(best, 1e-8))]
    return compared(f"`simulate`, 1,000 neurons, error {errors[0]:.0e}", measure(*own),
                    f"SciPy's {best}, error {errors[1]:.0e}", times[best])


def feature_table() -> Iterator[Row]:
    yield ["Work", "Time", "Against", "Ratio"]
    for margin, verdict in (1e-3, 0), (-1e-3, REFUTED):
        name = planted(200, margin)
        yield compared(f"`conditions`, tanh, 200 neurons, margin {margin:+g}",
                       measure(GAMMACERT, "conditions", name, "--activation", "tanh"), "`certify`",
                       measure(GAMMACERT, "certify", name, "--solver", "csdp", expect=verdict))

    name = planted(1000, 1e-3)
    subprocess.run([GAMMACERT, "certify", name, "-o", "out.cert"], check=True, capture_output=True)
    save_gamma("out.cert")
    yield compared("`check`, 1,000 neurons, a false Γ",
                   measure(GAMMACERT, "check", name, "--gamma", 1, expect=REJECTED), "a true one",
                   measure(GAMMACERT, "check", name, "--gamma", "gamma.txt"))

    yield simulation_row()

    random = np.random.default_rng(1)
    np.savetxt("small.csv", random.normal(size=(2000, 2000)), delimiter=",")
    own = read_all("small.csv")
    loadtxt = "import numpy; numpy.loadtxt('small.csv', delimiter=',')"
    yield compared("reading a 2,000 × 2,000 CSV", own, "`numpy.loadtxt`",
                   measure(sys.executable, "-c", loadtxt))
    np.savetxt("large.csv", random.normal(size=(6325, 6325)), delimiter=",")
    yield compared("reading ten times the entries", read_all("large.csv"), "the row above", own)
    pathlib.Path("large.csv").unlink()


def command_table() -> Iterator[Row]:
    inputs: dict[str, list[object]] = {
        "10 dense": [planted(10, 1e-3)],
        "500 dense": [planted(500, 1e-3)],
        "10⁵ sparse": [small_world(10**5), "--gain", 0.1],
    }
    for name, gain in ("olm1000.mtx", 0.04), ("cryg2500.mtx", 0.27):
        if path := public_file(name):
            inputs[f"{name}, gain {gain}"] = [path, "--gain", gain]
    rows: dict[str, Row] = {}
    for network in inputs.values():
        subprocess.run([str(word) for word in (GAMMACERT, "certify", *network, "-o", "in.cert")],
                       check=True, capture_output=True)
        save_gamma("in.cert")
        commands: dict[str, list[object]] = {
            "import": ["import", *network],
            "decide": ["decide", *network, "-o", "out.cert"],
            "certify": ["certify", *network, "-o", "out.cert"],
            "certify --rate": ["certify", *network, "--rate", 0.0001],
            "certify --tolerance": ["certify", *network, "--tolerance", "0.0001%"],
            "verify": ["verify", "in.cert", *network],
            "show --gamma": ["show", "in.cert", "--gamma"],
            "check": ["check", *network, "--gamma", "gamma.txt"],
            "conditions": ["conditions", *network],
            "margin": ["margin", *network],
            "margin --of stability": ["margin", *network, "--of", "stability"],
            "equilibria": ["equilibria", *network, "--activation", "tanh", "--input", 0.1],
            "simulate": ["simulate", "in.cert"],
            "report": ["report", "in.cert", "-o", "out.html"],
        }
        for title, words in commands.items():
            timing = measure(GAMMACERT, *words, expect=None, limit=10)
            note = {0: "", STOPPED: "", UNDECIDED: ", undecided"}[timing.exit_code]
            rows.setdefault(title, [f"`{title}`"]).append(f"{timing}{note}")
    yield ["Command", *inputs]
    yield from rows.values()


def save_safetensors(name: str, weights: Array) -> None:
    head = json.dumps({"W": {"dtype": "F64", "shape": weights.shape,
                             "data_offsets": [0, weights.nbytes]}}).encode()
    pathlib.Path(name).write_bytes(len(head).to_bytes(8, "little") + head + weights.tobytes())


def save_edges(name: str, weights: Array) -> None:
    with open(name, "w") as file:
        file.write("source,target,weight\n")
        for i, row in enumerate(weights.tolist()):
            file.writelines(f"n{j},n{i},{w!r}\n" for j, w in enumerate(row))


def save_gzipped(name: str, _: object) -> None:
    pathlib.Path(name).write_bytes(gzip.compress(pathlib.Path("w.mtx").read_bytes(), 1))


def format_table() -> Iterator[Row]:
    writers: dict[str, tuple[str, Callable[..., object]]] = {
        "table": ("w.csv", lambda name, w: np.savetxt(name, w, delimiter=",")),
        "pasted": ("w.json", lambda name, w: pathlib.Path(name).write_text(json.dumps(w.tolist()))),
        "edge list": ("edges.csv", save_edges),
        ".mtx": ("w.mtx", lambda name, w: scipy.io.mmwrite(name, scipy.sparse.coo_matrix(w))),
        ".mtx.gz": ("w.mtx.gz", save_gzipped),
        ".npy": ("w.npy", np.save),
        ".npz": ("w.npz", np.savez_compressed),
        "safetensors": ("w.safetensors", save_safetensors),
        ".mat": ("w.mat", lambda name, w: scipy.io.savemat(name, {"W": w}, do_compression=True)),
    }
    yield ["Neurons, dense", *writers]
    for n in 10, 1000:
        weights = np.load(roomy(n))
        for name, write in writers.values():
            write(name, weights)
        yield [f"{n:,}", *(str(read_all(name)) for name, _ in writers.values())]
