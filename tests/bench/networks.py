"""Networks with known answers, and the same question as a general solver's input."""
import pathlib
from typing import Any

import numpy as np
import scipy.sparse
import scipy.sparse.linalg

Array = Any


def disguise(random: np.random.Generator, b: Array) -> Array:
    """The weights I - B, after a random diagonal similarity that hides Gamma = I."""
    n = b.shape[0]
    scale = scipy.sparse.diags(np.exp(random.uniform(-1, 1, n)))
    return scipy.sparse.identity(n) - scipy.sparse.diags(1 / scale.diagonal()) @ b @ scale


def planted_dense(n: int, margin: float, seed: int) -> Array:
    """Dense weights whose best margin over all Gamma is `margin`, of either sign.

    Take B = P + K + margin I, with P >= 0 and K skew, so that Gamma = I has that margin. If a
    projector X has PX = 0 and diag(KX) = 0, it shows that no Gamma does better. Part of K is made
    to follow P, which misleads any balancing by norms.
    """
    random = np.random.default_rng(seed)
    basis, _ = np.linalg.qr(random.normal(size=(n, max(2, round(np.sqrt(n) / 1.5)))))
    projector = basis @ basis.T
    root = (np.eye(n) - projector) @ random.normal(size=(n, n))
    definite = root @ root.T / n
    noise, tilt = random.normal(size=(n, n)) / np.sqrt(n), random.normal(size=n)
    skew = (noise - noise.T) / 2 + 0.7 * np.subtract.outer(tilt, tilt) * definite
    # Taking (z_i - z_j) X_ij from K changes diag(KX) by a graph Laplacian applied to z.
    squares = projector**2
    z = np.linalg.lstsq(np.diag(squares.sum(axis=1)) - squares,
                        np.einsum("ij,ij->i", skew, projector), rcond=1e-12)[0]
    skew -= np.subtract.outer(z, z) * projector
    return np.asarray(disguise(random, definite + skew + margin * np.eye(n)))


def planted_lattice(side: int, margin: float, seed: int) -> Array:
    """The same idea on a grid with eight neighbours: P has one square for each 2 x 2 cell."""
    random = np.random.default_rng(seed)
    n, pairs = side * side, scipy.sparse.eye(side - 1, side) + scipy.sparse.eye(side - 1, side, 1)
    cells = scipy.sparse.kron(pairs, pairs, format="csr")
    cells.data = random.normal(scale=0.5, size=cells.nnz)
    definite = (cells.T @ cells).tocsr()
    noise, tilt = definite.copy(), scipy.sparse.diags(0.7 * random.normal(size=n))
    noise.data = random.normal(scale=1 / 3, size=noise.nnz)
    skew = (noise - noise.T) / 2 + tilt @ definite - definite @ tilt
    return disguise(random, definite + skew + margin * scipy.sparse.identity(n))


def roomy_dense(n: int, seed: int) -> Array:
    """Gaussian weights for which the balanced Gamma works, and Gamma = I does not."""
    random = np.random.default_rng(seed)
    return np.asarray(disguise(random, np.eye(n) - random.normal(size=(n, n)) * 0.6 / np.sqrt(n)))


def critical_gain(symmetric: Array) -> float:
    top = scipy.sparse.linalg.eigsh(symmetric, k=1, which="LA", tol=1e-6)[0][0]
    return float(1 / top)


def write_sdpa(path: pathlib.Path, weights: Array) -> None:
    """Maximise t with sym(Gamma B) >= tI, Gamma >= 0 and trace Gamma <= n, for the balanced B."""
    n = len(weights)
    b = np.eye(n) - weights
    b /= np.sqrt(np.outer(b.diagonal(), b.diagonal()))
    for _ in range(50):
        squares = (b - np.eye(n))**2
        step = ((squares.sum(axis=0) + 1e-12) / (squares.sum(axis=1) + 1e-12))**0.2
        b *= np.divide.outer(step, step)
    with path.open("w") as file:
        file.write(f"{n + 1}\n2\n{n} {-n - 1}\n{'0 ' * n}-1\n0 2 {n + 1} {n + 1} {-n}\n")
        for i, row in enumerate(b.tolist(), 1):
            file.writelines(f"{i} 1 {min(i, j)} {max(i, j)} {entry if i == j else entry / 2!r}\n"
                            for j, entry in enumerate(row, 1) if entry)
            file.write(f"{i} 2 {i} {i} 1\n{i} 2 {n + 1} {n + 1} -1\n")
        file.writelines(f"{n + 1} 1 {i} {i} -1\n" for i in range(1, n + 1))
