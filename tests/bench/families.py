"""Random networks as they arise in practice. Unlike the planted ones, they have no known answer."""
import functools
import os
from typing import Callable

import numpy as np
import scipy.sparse
import scipy.stats

from networks import Array
from timing import bracket

Random = np.random.Generator
Family = Callable[[int, Random], Array]


def ginibre(n: int, random: Random) -> Array:
    return random.normal(scale=n**-0.5, size=(n, n))


def on_edges(n: int, random: Random, targets: Array, sources: Array) -> Array:
    """Gaussian weights, whose squares sum to about 1 in an average row."""
    weights = random.normal(scale=np.sqrt(n / len(targets)), size=len(targets))
    return scipy.sparse.csr_matrix((weights, (targets, sources)), shape=(n, n))


def on_links(n: int, random: Random, links: Array) -> Array:
    """Each link has an independent weight in either direction."""
    return on_edges(n, random, *np.concatenate([links, np.fliplr(links)]).T)


def reservoir(n: int, random: Random) -> Array:
    """An echo-state network: each neuron hears ten others."""
    heard = [random.choice(n, size=10, replace=False) for _ in range(n)]
    return on_edges(n, random, np.arange(10 * n) // 10, np.ravel(heard))


def dale(n: int, random: Random) -> Array:
    """A fifth of all pairs are connected. A fifth of the neurons inhibit, and balance the rest."""
    sign = np.where(np.arange(n) < 4 * n // 5, 1, -4)
    connected = (random.uniform(size=(n, n)) < 1 / 5) & ~np.eye(n, dtype=bool)
    return np.abs(ginibre(n, random)) * connected * sign


def low_rank(n: int, random: Random) -> Array:
    """Three strong patterns, and weak noise."""
    left, right = random.normal(size=(2, n, 3))
    return 3 / n * left @ right.T + ginibre(n, random) / 5


def feed_forward(n: int, random: Random) -> Array:
    """The feedback is 3,000 times weaker than the forward weights."""
    return ginibre(n, random) * np.where(np.tri(n, dtype=bool), 1e-3, 3)


def orthogonal(n: int, random: Random) -> Array:
    return scipy.stats.ortho_group.rvs(n, random_state=random)


def antisymmetric(n: int, random: Random) -> Array:
    """Apart from self-connections, which are all that can make it fail."""
    upper = np.sqrt(2) * np.triu(ginibre(n, random), 1)
    return upper - upper.T + np.diag(random.uniform(-1, 1, n))


def cubic_lattice(n: int, random: Random) -> Array:
    """With the side that comes nearest to n neurons."""
    side = round(np.cbrt(n))
    neurons = np.arange(side**3)
    links = [(i, i + step) for step in (1, side, side**2)
             for i in neurons[neurons // step % side < side - 1]]
    return on_links(side**3, random, np.array(links))


def attachments(n: int, random: Random) -> Array:
    """After Barabasi and Albert: each new neuron links to three, chosen by their degree."""
    ends = [0, 3, 1, 3, 2, 3]
    for new in range(4, n):
        chosen: set[int] = set()
        while len(chosen) < 3:
            chosen.add(ends[random.integers(len(ends))])
        ends += [end for old in sorted(chosen) for end in (old, new)]
    return np.reshape(ends, (-1, 2))


def scale_free(n: int, random: Random) -> Array:
    return on_links(n, random, attachments(n, random))


def cancelling_hubs(n: int, random: Random) -> Array:
    """Strong opposite weights on a scale-free graph, and a symmetric part that is dominant."""
    skew = on_links(n, random, attachments(n, random))
    rest = skew.copy()
    rest.data = random.uniform(-1, 1, rest.nnz)
    rest = rest + rest.T
    shrink = scipy.sparse.diags(np.ravel(abs(rest).sum(axis=1)).clip(1)**-1.0)
    return skew - skew.T + 0.9 * shrink @ rest @ shrink


FAMILIES: dict[str, Family] = {
    "Ginibre": ginibre,
    "reservoir": reservoir,
    "Dale": dale,
    "low rank": low_rank,
    "feed-forward": feed_forward,
    "orthogonal": orthogonal,
    "antisymmetric": antisymmetric,
    "cubic lattice": cubic_lattice,
    "scale-free": scale_free,
}


def weights_of(family: Family, n: int) -> Array:
    """GAMMACERT_SEED, which is run.py's --seed, draws other networks of the same families."""
    return family(n, np.random.default_rng(int(os.environ.get("GAMMACERT_SEED", 1))))


@functools.cache
def saved(family: Family, n: int) -> str:
    """The name of a file that holds the weights."""
    weights = weights_of(family, n)
    sparse = scipy.sparse.issparse(weights)
    name = f"{family.__name__}{n}.{'npz' if sparse else 'npy'}"
    (scipy.sparse.save_npz if sparse else np.save)(name, weights)
    return name


def critical_gain(file: str, *options: str) -> float:
    ends = bracket(file, "--precision", "1e-4", *options)
    return (ends["lower"] + ends["upper"]) / 2
