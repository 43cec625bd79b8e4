"""gammacert's own files as weights, and the index of a version 7.3 MAT file."""
import gzip
import pathlib

from support import ERROR, PROVED, Case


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
