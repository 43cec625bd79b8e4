"""Exact matrices B = I - W whose answer is known, and changes that keep the answer."""
from fractions import Fraction

CRITICAL_GAIN = {3: Fraction(8), 4: Fraction(4), 6: Fraction(64, 27)}


def table(n, entry):
    return [[entry(i, j) for j in range(n)] for i in range(n)]


def weights(b):
    return table(len(b), lambda i, j: (i == j) - b[i][j])


def shifted(b, margin):
    return table(len(b), lambda i, j: b[i][j] + margin * (i == j))


def ring(n, loop_gain, stage=1):
    b = table(n, lambda i, j: Fraction((i == j) - stage * (i == j + 1)))
    b[0][n - 1] = -Fraction(loop_gain) / stage ** (n - 1)
    return b


def stochastic(rng, n, degree):
    """On the boundary: the rows of W sum to 1."""
    b = table(n, lambda i, j: Fraction(i == j))
    for i in range(n):
        row = {j: rng.randint(1, 9) for j in [(i + 1) % n] + rng.sample(range(n), degree)}
        for j, size in row.items():
            b[i][j] -= Fraction(size, sum(row.values()))
    return b


def planted(rng, n, rank, size=2):
    """On the boundary: P + K, with P >= 0, K skew, PX = 0 and diag(KX) = 0 for X = UU'."""
    def small():
        return rng.randint(-size, size)

    u = [[int(i == k) if i < rank else small() for k in range(rank)] for i in range(n)]
    f = [[small() + 3 * size * (i == c + rank) for c in range(n - rank)] for i in range(n)]
    for k in range(rank):
        f[k] = [-sum(u[i][k] * f[i][c] for i in range(rank, n)) for c in range(n - rank)]
    x = table(n, lambda i, j: sum(p * q for p, q in zip(u[i], u[j])))
    b = table(n, lambda i, j: Fraction(sum(p * q for p, q in zip(f[i], f[j]))))
    for _ in range(n * n // 2):  # a flow round a triangle leaves each row of K o X a zero sum
        i, j, k = rng.sample(range(n), 3)
        flow = small()
        for p, q, r in ((i, j, k), (j, k, i), (k, i, j)):
            b[p][q] += flow * x[q][r] * x[r][p]
            b[q][p] -= flow * x[q][r] * x[r][p]
    return b


def skew(rng, n, diagonal, size):
    """Gamma = I proves it, whatever the size of the skew part."""
    k = table(n, lambda i, j: rng.randint(-9, 9))
    return table(n, lambda i, j: diagonal * (i == j) + size * (k[i][j] - k[j][i]))


def embedded(rng, core, n, coupling=Fraction(1, 100), degree=3):
    """The core's rows come first, in a strongly connected network that is otherwise harmless."""
    m = len(core)
    b = table(n, lambda i, j: core[i][j] if max(i, j) < m else Fraction(i == j))
    for i in range(n):
        for j in [(i + 1) % n] + rng.sample(range(n), degree):
            if i != j and max(i, j) >= m:
                b[i][j] = coupling * rng.choice((-3, -2, -1, 1, 2, 3))
    return b


def transposed(b):
    return table(len(b), lambda i, j: b[j][i])


def permuted(rng, b):
    order = rng.sample(range(len(b)), len(b))
    return table(len(b), lambda i, j: b[order[i]][order[j]])


def similar(rng, b, kind):
    scales = {"ten": lambda: Fraction(10) ** rng.randint(-100, 100),
              "two": lambda: Fraction(2) ** rng.randint(-40, 40),
              "ratio": lambda: Fraction(rng.randint(1, 12), rng.randint(1, 12))}
    d = [scales[kind]() for _ in b]
    return table(len(b), lambda i, j: b[i][j] and b[i][j] * d[j] / d[i])


def disguises(rng, b):
    yield "plain", b
    yield "permuted", permuted(rng, b)
    yield "transposed", transposed(b)
    for kind in ("ten", "two", "ratio"):
        mixed = permuted(rng, transposed(b) if rng.random() < 0.5 else b)
        yield kind, similar(rng, mixed, kind)
