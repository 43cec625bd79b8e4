"""The circle criterion for x+ = g(Wx) in CVXPY: circle_peer.py WEIGHTS.npy GAIN.

Exits 0 if SCS returns a P and a multiplier that pass in floating point.
"""
import importlib
import sys

import numpy as np

cvxpy = importlib.import_module("cvxpy")


def main() -> None:
    weights = np.load(sys.argv[1]) * float(sys.argv[2])
    n = len(weights)
    storage, sector = cvxpy.Variable((n, n), symmetric=True), cvxpy.Variable(n, nonneg=True)
    coupling = -cvxpy.diag(sector) @ weights / 2
    form = cvxpy.bmat([[storage, coupling.T], [coupling, cvxpy.diag(sector) - storage]])
    # The inequality is homogeneous, so I stands for any margin. It implies that P is definite.
    cvxpy.Problem(cvxpy.Minimize(0), [form >> np.eye(2 * n)]).solve(solver="SCS")
    sys.exit(0 if form.value is not None and np.linalg.eigvalsh(form.value)[0] > 0 else 1)


if __name__ == "__main__":
    main()
