"""gammacert's own files as weights, and the index of a version 7.3 MAT file."""
import contextlib
import gzip
import pathlib
import unittest

from support import ERROR, PROVED, Case
from test_input import ImportCase

try:
    import h5py
    import numpy
except ImportError:
    h5py = None


class Stored(Case):
    def test_a_network_file_reads_alike_from_a_pipe_and_gzipped(self):
        weights = self.write("w.csv", ",a,b\na,0,1/3\nb,-2,0\n")
        text = self.gammacert("import", weights, "--activation", "elu:2", "--leak", "3,4").stdout
        self.assertIn("leak 3 4\nlabel a\n", text)
        self.assertEqual(self.gammacert("import", "-", input=text, expect=PROVED).stdout, text)
        packed = self.write("n.gz", gzip.compress(text.encode()))
        self.assertEqual(self.gammacert("import", packed, expect=PROVED).stdout, text)
        cut_short = self.gammacert("import", "-", input=text[:-4], expect=ERROR)
        self.assertIn("line 11", cut_short.stderr)

    def test_a_chunk_lost_from_the_index_is_not_read_as_zeros(self):
        """The sample is a compressed 6 x 6 matrix of k/4, written by matio."""
        sample = pathlib.Path(__file__).with_name("chunked.mat")
        whole, data = self.gammacert("import", sample, expect=PROVED).stdout, sample.read_bytes()
        self.assertIn("row 0.25 1.75 3.25", whole)
        node, refused = data.index(b"TREE\x01"), 0
        for place in range(node + 4, node + 80, 2):
            damaged = data[:place] + bytes([data[place] ^ 1]) + data[place + 1:]
            done = self.gammacert("import", self.write("w.mat", damaged), expect=(PROVED, ERROR))
            self.assertEqual(done.stdout, "" if done.returncode else whole, place - node)
            refused += "part of the data is missing" in done.stderr
        self.assertGreater(refused, 0)


def classed(node, name):
    node.attrs["MATLAB_class"] = numpy.array(name, "S8")  # matio needs the closing zero
    return node


def dense(group, name, columns, chunks=(1, 2), **options):
    """[1 3; 2 4], of which only the first columns are written."""
    array = classed(group.create_dataset(name, (2, 2), "f8", chunks=chunks, **options), "double")
    for j in range(columns):
        array[j] = [1 + 2 * j, 2 + 2 * j]
    return array


def sparse(group, name, columns):
    array = classed(group.create_group(name), "double")
    array.attrs["MATLAB_sparse"] = numpy.uint64(2)
    array["ir"], array["jc"] = numpy.uint64([0, 1, 0, 1]), numpy.uint64([0, 2, 4])
    array.create_dataset("data", (4,), "f8", chunks=(2,))[:2 * columns] = range(1, 2 * columns + 1)
    return array


def references(group, name, *arrays):
    return group.create_dataset(name, data=[[array.ref] for array in arrays], dtype=h5py.ref_dtype)


@unittest.skipUnless(h5py, "h5py is absent")
class Nested(ImportCase):
    @contextlib.contextmanager
    def mat_file(self):
        with h5py.File(self.folder / "w.mat", "w", userblock_size=512) as file:
            yield file
        with open(self.folder / "w.mat", "r+b") as file:
            file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")

    def test_a_field_that_matio_overlooks_could_be_the_recurrence(self):
        with self.mat_file() as file:
            record = classed(file.create_group("S"), "struct")
            dense(record, "A", 2)
            dense(record, "W", 2)
        self.refused((self.folder / "w.mat").read_bytes(), "choose one with --key")

    def test_missing_chunks_are_found_wherever_the_array_lies(self):
        path = self.folder / "w.mat"
        with self.mat_file() as file:
            hidden = file.create_group("#refs#")
            whole, half = dense(hidden, "a", 2), dense(hidden, "b", 1)
            inner = classed(references(hidden, "c", half, whole), "cell")
            record = classed(hidden.create_group("d"), "struct")
            dense(record, "half", 1, compression="gzip")
            classed(references(file, "C", whole, half, inner, record, sparse(hidden, "e", 2),
                               sparse(hidden, "f", 1)), "cell")
            references(classed(file.create_group("runs"), "struct"), "W", half, whole)
            dense(file, "unwritten", 0, chunks=None)
        for key in ("C{1}", "C{3}{2}", "C{5}", "runs(2).W"):
            self.assertEqual(self.imported(path, "--key", key), [[1, 3], [2, 4]], key)
        for key in ("C{2}", "C{3}{1}", "C{4}.half", "C{6}", "runs(1).W", "unwritten"):
            self.refused(path.read_bytes(), "part of the data is missing", "--key", key)
