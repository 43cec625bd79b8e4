"""Files as NumPy, SciPy and pandas really write them."""
import unittest
from fractions import Fraction

import test_input

try:
    import numpy
    import pandas
    import scipy.io
    import scipy.sparse
except ImportError:
    numpy = None


def setUpModule():
    if numpy is None:
        raise unittest.SkipTest("NumPy, SciPy or pandas is absent")


class Writers(test_input.ImportCase):
    def matrices(self):
        random = numpy.random.default_rng(5)
        for n in (2, 3, 6):
            yield random.integers(-40, 40, (n, n)) / 8 * (random.random((n, n)) < 0.8)

    def check(self, path, A, *arguments):
        self.assertEqual(self.imported(path, *arguments),
                         [[Fraction(x) for x in row] for row in A.tolist()])

    def test_pandas(self):
        path = self.folder / "w.csv"
        for A in self.matrices():
            names = list("uvwxyz"[:len(A)])
            named = pandas.DataFrame(A, names, names)
            for frame in (pandas.DataFrame(A), named, pandas.DataFrame(A, columns=names)):
                for options in ({}, {"index": False}, {"sep": ";", "decimal": ","},
                                {"sep": "\t", "index_label": "id"}, {"quoting": 1}):
                    with self.subTest(n=len(A), **options):
                        frame.to_csv(path, float_format="%.4f", **options)
                        self.check(path, A)
            self.check(self.write("w.txt", named[names[::-1]].to_string()), A)
            named.T.stack().to_csv(path)
            self.check(path, A)

    def test_numpy(self):
        for A in self.matrices():
            numpy.savetxt(self.folder / "w.txt", A, header="weights of run 3")
            self.check("w.txt", A)
            for text in (str(A), repr(A.astype("f4")), str(A.tolist())):
                self.check(self.write("w.txt", text), A)
            numpy.savez_compressed(self.folder / "w.npz", A.T, b=A[0])
            self.check("w.npz", A.T)

    def test_sparse_archives(self):
        A = list(self.matrices())[-1]
        S = scipy.sparse.coo_matrix(A)
        for stored in (S, S.tocsr(), S.tocsc(), S.todia(), S.tobsr((2, 3))):
            scipy.sparse.save_npz(self.folder / "w.npz", stored)
            self.check("w.npz", A)

    def test_mat(self):
        A = list(self.matrices())[-1]
        for value in (A, A.astype("f4"), A.astype("i2"), scipy.sparse.csr_matrix(A),
                      scipy.sparse.csr_matrix(A > 0), scipy.sparse.csr_matrix(A * 0)):
            dense = value.toarray() if scipy.sparse.issparse(value) else value
            scipy.io.savemat(self.folder / "w.mat", {"W": value, "s": "text"}, format="4")
            self.check("w.mat", dense)
            cell = numpy.array([None, "text"], dtype=object)
            cell[0] = value
            for compress in (False, True):
                scipy.io.savemat(self.folder / "w.mat", {"W": value, "S": {"T": {"W": value}},
                                                         "C": cell}, do_compression=compress)
                for key in ("W", "S.T.W", "C{1}"):
                    with self.subTest(key, type=value.dtype, compress=compress):
                        self.check("w.mat", dense, "--key", key)
