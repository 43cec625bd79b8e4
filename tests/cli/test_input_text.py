"""Random networks, saved as ordinary programs save them, come back as themselves or are refused."""
import json
import random
from fractions import Fraction

import test_input
from support import ERROR, Case

NAMES = ["fox", "hare", "elk", "moss", "owl", "vole", "AVAL", "RIM", "L23e", "V1", "x", "y", "w",
         "n7", "PV", "red crab", "sea snail", "Müller"]
TITLES = ["Weights of run 7, 2026", "Connectivity matrix", "Synapses", "Exported 2026-03-01 10:30"]
FACTORS = ["W = 10 x", "1.0e+03 *", "Weights (x 1000)", "× 10^-3", "scale: 0.1", "W = 0.5 *",
           "Weights multiplied by 100", "in units of 1e-3"]


class NetworkCase(Case):
    def network(self, path, *options):
        """The labels and the matrix that `import` prints; or None and its complaint."""
        done = self.gammacert("import", path, *options, expect=(0, ERROR))
        if done.returncode:
            return None, done.stderr
        lines = [line.split(maxsplit=1) + [""] for line in done.stdout.splitlines()]
        rows = [line[1].split() for line in lines if line[0] == "row"]
        if "weights dense" not in done.stdout:
            rows = [dict(cell.split(":") for cell in row) for row in rows]
            rows = [[row.get(str(j + 1), "0") for j in range(len(rows))] for row in rows]
        return ([line[1] for line in lines if line[0] == "label"],
                [[test_input.exact(cell) for cell in row] for row in rows])


class Saver:
    """One random network, and the ways of writing it down."""

    def __init__(self, seed):
        self.random = r = random.Random(seed)
        self.separator = r.choice(",,;\t ")
        self.n = n = r.choice([2, 3, 3, 4, 5, 9])
        self.numbered = r.random() < 0.3
        start = r.randrange(2)
        self.names = ([str(start + k) for k in range(n)] if self.numbered else r.sample(NAMES, n))
        density, whole = r.choice([0.2, 0.6, 1]), r.random() < 0.5
        self.W = [[(str(r.randint(1, 4)) if whole else f"{r.randint(-99, 99) or 1}.25")
                   if r.random() < density else "0" for _ in range(n)] for _ in range(n)]
        self.options, self.head, self.labelled = [], [], True
        self.ordinary = True  # it must be read

    def chance(self, p=0.5):
        return self.random.random() < p

    def cells(self, order):
        zero = self.random.choice(["0", "0", "0", "", "-"])
        if zero != "0" and (zero == "-" or self.separator != " "):
            self.ordinary = self.chance()
            self.options += ["--format", "blank-zero"] * self.ordinary
            self.ordinary &= not self.numbered or self.labelled
        else:
            zero = "0"
        return [[zero if row[j] == "0" else row[j] for j in order] for row in self.W]

    def bare(self):
        self.labelled = False
        self.ordinary = True
        rows = self.cells(range(self.n))
        self.ordinary &= self.n != 3 and not self.options
        return rows

    def header_only(self):
        if self.numbered and self.n < 4:  # 1, 2, 3 above three rows would be an edge
            self.names = [str(k) for k in range(self.n)]
        rows = [self.names] + self.cells(range(self.n))
        self.ordinary &= self.n > 3
        return rows

    def labels_only(self):
        rows = [[name] + row for name, row in zip(self.names, self.cells(range(self.n)))]
        self.ordinary &= self.n > 3 and not (self.numbered and self.options)
        return rows

    def data_frame(self):
        order = self.random.sample(range(self.n), self.n) if self.chance() else range(self.n)
        corner = self.random.choice([[], ["neuron"]] + [[""]] * (self.separator != " "))
        rows = [[name] + row for name, row in zip(self.names, self.cells(order))]
        self.ordinary &= not (self.numbered and self.options)
        return [corner + [self.names[j] for j in order]] + rows

    def multi_index(self):
        self.separator = self.separator.replace(" ", ",")
        self.labelled = False
        levels = [[f"area{k // 2}" for k in range(self.n)],
                  [self.names[k % 2] for k in range(self.n)]]
        rows = [[a, b] + row for a, b, row in zip(*levels, self.cells(range(self.n)))]
        self.ordinary &= not self.numbered
        return [["area", ""] + levels[0], ["cell", ""] + levels[1],
                ["area", "cell"] + [""] * self.n] + rows

    def edges(self):
        for k in range(self.n):  # a list holds no neuron without an edge
            self.W[k][k - 1] = self.W[k][k - 1] if self.W[k][k - 1] != "0" else "1"
        rows = [[self.names[j], self.names[i], w] for i, row in enumerate(self.W)
                for j, w in enumerate(row) if w != "0"]
        self.random.shuffle(rows)
        return rows

    def plain_edges(self):
        rows = self.edges()
        self.ordinary = not self.numbered or len(rows) > 8
        if self.numbered and len(rows) == 2:
            self.options = ["--format", "edges"]
        if self.numbered and len(rows) == 3 and self.W[0][-1]:
            self.head = ["% asym signed"]
        return rows

    def headed_edges(self):
        rows = [self.random.choice([["source", "target", "weight"], ["pre", "post", "Weight"]])]
        rows += self.edges()
        if self.separator != " ":
            for name in self.random.sample(["delay", "length", "p"], self.random.randrange(4)):
                rows = [row + [self.random.choice(["", "2"]) if k else name]
                        for k, row in enumerate(rows)]
        order = self.random.sample(range(len(rows[0])), len(rows[0]))
        return [[row[k] for k in order] for row in rows]

    def undirected_edges(self):
        self.edges()
        self.W = [[max(a, b, key=lambda w: abs(Fraction(w))) if i > j else
                   max(b, a, key=lambda w: abs(Fraction(w)))
                   for j, (a, b) in enumerate(zip(row, column))]
                  for i, (row, column) in enumerate(zip(self.W, zip(*self.W)))]
        rows = [row for row in self.edges() if row[0] <= row[1] or self.chance(0.3)]
        if self.chance():
            return [["Source", "Target", "Type", "Weight"]] + [
                [a, b, "Undirected", w] for a, b, w in rows]
        self.head = self.random.choice(
            [["% sym signed"], ["# Undirected graph: w.txt", "# FromNodeId\tToNodeId\tWeight"]])
        return rows

    WAYS = [bare, header_only, labels_only, data_frame, data_frame, multi_index, plain_edges,
            headed_edges, undirected_edges]

    def text(self):
        rows = self.random.choice(self.WAYS)(self)
        quoted = self.chance(0.2)
        lines = [self.separator.join(
            f'"{cell}"' if cell[:1].isalpha() and (quoted or self.separator in cell) else cell
            for cell in row) for row in rows]
        if self.chance(0.3) and not self.head:
            lines = [self.random.choice(TITLES), ""] + lines
            self.ordinary &= self.n > 4
        self.scaled = self.chance(0.1)
        lines = self.head + [self.random.choice(FACTORS)] * self.scaled + lines
        return self.random.choice(["\n", "\r\n"]).join(lines + [""] * self.random.randrange(2))


class RoundTrip(NetworkCase):
    def check(self, seed):
        saver = Saver(seed)
        text = saver.text()
        labels, matrix = self.network(self.write("w.txt", text), *saver.options)
        shown = f"seed {seed}: {saver.options}\n{text}\n{labels} {json.dumps(matrix, default=str)}"
        if labels is None:
            self.assertTrue(saver.scaled or not saver.ordinary, shown)
            return
        self.assertFalse(saver.scaled, shown)
        order = range(saver.n)
        if saver.labelled:
            self.assertCountEqual(labels, saver.names, shown)
            order = [saver.names.index(label) for label in labels]
        self.assertEqual(matrix, [[Fraction(saver.W[i][j]) for j in order] for i in order], shown)

    def test_a_network_comes_back_as_itself_or_is_refused(self):
        for seed in range(400):
            self.check(seed)
