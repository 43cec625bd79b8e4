"""Binary files, written here byte by byte: their values, their damage and their limits."""
import gzip
import io
import json
import struct
import zipfile
import zlib
from fractions import Fraction

from support import ERROR, GAMMACERT, PROVED, REFUTED, Case

W = [[1, -2], [0, 3]]


def exact(text):
    if "0x" not in text:
        return Fraction(text)
    digits, exponent = text.split("p")
    return int(digits, 16) * Fraction(2) ** int(exponent)


class ImportCase(Case):
    def imported(self, *arguments, **options):
        """The matrix that `import` prints, as rows of fractions."""
        output = self.gammacert("import", *arguments, expect=0, **options).stdout
        rows = [line.split()[1:] for line in output.splitlines() if line.split()[:1] == ["row"]]
        if "weights dense" in output:
            return [[exact(cell) for cell in row] for row in rows]
        rows = [dict(cell.split(":") for cell in row) for row in rows]
        return [[exact(row.get(str(j + 1), "0")) for j in range(len(rows))] for row in rows]

    def read(self, content, *arguments):
        return self.imported(self.write("misleading.csv", content), *arguments)

    def refused(self, content, reason, *arguments):
        done = self.gammacert("import", self.write("w.bin", content), *arguments, expect=ERROR)
        self.assertIn(reason, done.stderr)
        self.assertEqual(done.stdout, "")


def npy(data, descr="<f8", shape=(2, 2), fortran=False, version=1):
    header = repr({"descr": descr, "fortran_order": fortran, "shape": shape}).encode() + b"\n"
    length = struct.pack("<H" if version == 1 else "<I", len(header))
    return b"\x93NUMPY" + bytes([version, 0]) + length + header + data


def doubles(*values):
    return struct.pack(f"<{len(values)}d", *values)


def integers(*values):
    return npy(struct.pack(f"<{len(values)}i", *values), "<i4", (len(values),))


def archive(members, suffix=".npy", method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as file:
        for name, content in members.items():
            file.writestr(name + suffix, content)
    return buffer.getvalue()


def safetensors(metadata=None, **tensors):
    header, data = {"__metadata__": metadata or {"format": "pt"}}, b""
    for name, (dtype, shape, content) in tensors.items():
        header[name] = {"dtype": dtype, "shape": shape,
                        "data_offsets": [len(data), len(data) + len(content)]}
        data += content
    text = json.dumps(header).encode()
    return struct.pack("<Q", len(text)) + text + data


def element(kind, data):
    return struct.pack("<II", kind, len(data)) + data + bytes(-len(data) % 8)


def mat_array(name, kind, shape, contents):
    return element(14, element(6, struct.pack("<II", kind, 3)) + element(
        5, struct.pack(f"<{len(shape)}i", *shape)) + element(1, name.encode()) + contents)


def mat_dense(name, shape=(2, 2)):
    return mat_array(name, 6, shape, element(9, doubles(1, 0, -2, 3)))


def mat_sparse(name, rows=(0, 0, 1)):
    return mat_array(name, 5, (2, 2), element(5, struct.pack("<3i", *rows)) + element(
        5, struct.pack("<3i", 0, 1, 3)) + element(9, doubles(1, -2, 3)))


def mat(*arrays, compressed=False):
    if compressed:
        arrays = [struct.pack("<II", 15, len(data)) + data for data in map(zlib.compress, arrays)]
    return b"MATLAB 5.0 MAT-file".ljust(124) + b"\0\1IM" + b"".join(arrays)


def mat4(kind, shape, data):
    return struct.pack("<5i", kind, *shape, 0, 2) + b"W\0" + data


NPY = npy(doubles(1, -2, 0, 3))
CSR = {"format": npy(b"csr", "|S3", ()), "shape": integers(2, 2), "data": integers(1, -2, 3),
       "indices": integers(0, 1, 1), "indptr": integers(0, 2, 3)}
FILES = {
    "npy": NPY,
    "npy, version 3": npy(struct.pack(">4h", 1, 0, -2, 3), ">i2", fortran=True, version=3),
    "npy, half": npy(struct.pack("<4e", 1, -2, 0, 3), "<f2", (1, 2, 2), version=2),
    "npz": archive({"W": NPY, "dt": npy(doubles(1), shape=()), "note": npy(b"abcd", "|S1")}),
    "csr": archive(CSR),
    "safetensors": safetensors(W=("BF16", [2, 2], bytes.fromhex("803f00c000004040"))),
    "mat": mat(mat_dense("W")),
    "mat, compressed": mat(mat_dense("W"), compressed=True),
    "mat, sparse": mat(mat_sparse("W")),
    "mat 4": mat4(0, (2, 2), doubles(1, 0, -2, 3)),
    "mat 4, unsorted": mat4(2, (4, 3), doubles(2, 1, 1, 2, 2, 1, 2, 2, 3, 1, -2, 0)),
    "gzip": gzip.compress(b"1,-2\n0,3\n"),
    "gzipped mat": gzip.compress(mat(mat_dense("W"))),
}


class Values(ImportCase):
    def test_each_format_is_recognised_by_content(self):
        for name, content in FILES.items():
            with self.subTest(name):
                self.assertEqual(self.read(content), W)

    def test_standard_input_may_be_a_pipe(self):
        for name in ("npz", "mat", "gzip"):
            with self.subTest(name):
                path = self.write("w", FILES[name])
                done = self.run_program("sh", "-c", 'cat "$0" | TMPDIR=. "$1" import -', path,
                                        GAMMACERT, expect=0)
                self.assertIn("2 x 2, 3 nonzeros", done.stderr)
                self.assertEqual(list(self.folder.iterdir()), [path])

    def test_joined_gzip_members_are_one_file(self):
        self.assertEqual(self.read(gzip.compress(b"1,-2\n") + gzip.compress(b"0,3\n")), W)

    def test_bits_are_taken_exactly(self):
        for code, descr, values in [
                ("d", "<f8", [0.1, 5e-324, -1.7976931348623157e308, -0.0]),
                ("f", "<f4", [0.1, 1e-45, -3e38, 1]), ("e", "<f2", [0.1, 6e-8, -65504, 1]),
                ("q", "<i8", [2**53 + 1, -2**63, -1, 0]), ("Q", "<u8", [2**64 - 1, 1, 2, 3]),
                ("b", "|i1", [-128, 127, -1, 0]), ("?", "|b1", [True, False, False, True])]:
            with self.subTest(descr):
                data = struct.pack("<4" + code, *values)
                self.assertEqual(sum(self.read(npy(data, descr)), []),
                                 [Fraction(x) for x in struct.unpack("<4" + code, data)])

    def test_text_as_float64_is_the_nearest_double(self):
        cells = ["0.1", "2.2250738585072011e-308", "9007199254740993", "1e23", "2.4e-324",
                 "2.5e-324", "-1.7976931348623158e308", "1e-400", "0.30000000000000004"]
        text = "\n".join(",".join(cells[k:k + 3]) for k in (0, 3, 6))
        self.assertEqual(sum(self.read(text, "--as", "float64"), []),
                         [Fraction(float(cell)) for cell in cells])

    def test_utf16_needs_its_option(self):
        content = "1\t-2\r\n0\t3\r\n".encode("utf-16")
        self.refused(content, "--encoding")
        self.assertEqual(self.read(content, "--encoding", "UTF-16"), W)

    def test_tables_longer_than_the_sample_are_matched_by_label(self):
        n = 150
        lines = [["", *(f"n{j}" for j in reversed(range(n)))]]
        lines += [[f"n{i}", *(i * n + j for j in reversed(range(n)))] for i in range(n)]
        self.assertEqual(self.imported(self.matrix(lines)),
                         [[i * n + j for j in range(n)] for i in range(n)])

    def test_the_description_tells_what_was_skipped(self):
        path = self.write("w.csv", "Run 3\n# note\npost,pre,weight,type\na,b,1,x\na,b,2,y\n")
        description = self.gammacert("import", path, expect=0).stderr
        for part in ("edge list, 2 x 2, 1 nonzero", "source column 2 (pre)", "header on line 3",
                     "1 title row", "1 comment line", "1 other column", "1 repeated pair"):
            self.assertIn(part, description)


class Containers(ImportCase):
    def test_several_candidates_are_listed(self):
        for content in (archive({"A": npy(doubles(0, 0, 0, 0)), "W": NPY}),
                        mat(mat_sparse("A"), mat_dense("W"))):
            self.refused(content, "--key: A (2 x 2), W (2 x 2)")
            self.refused(content, "no array is called 'B'", "--key", "B")
            self.assertEqual(self.read(content, "--key", "W"), W)

    def test_struct_fields(self):
        names = struct.pack("<HHi", 5, 4, 8) + element(1, struct.pack("8s8s", b"A", b"B"))
        problem = mat_array("Problem", 2, (1, 1), names + mat_sparse("") + mat_dense(""))
        for compressed in (False, True):
            for key in ("Problem.A", "Problem.B"):
                self.assertEqual(self.read(mat(problem, compressed=compressed), "--key", key), W)

    def test_a_scalar_is_not_taken_for_the_weights(self):
        self.refused(archive({"dt": npy(doubles(1), shape=()), "b": integers(1, 2)}), "not square")
        self.refused(archive({}), "empty")

    def test_a_vector_is_named_after_a_colon(self):
        weights = self.matrix([[2, 0], [0, 2]])
        self.write("p.npz", archive({"low": integers(3, 1), "high": integers(3, 3)}))
        self.gammacert("certify", weights, "--leak", "p.npz:high", expect=PROVED)
        self.gammacert("certify", weights, "--leak", "p.npz:low", expect=REFUTED)
        done = self.gammacert("certify", weights, "--leak", "p.npz", expect=ERROR)
        self.assertIn("FILE:KEY: low (2 x 1), high (2 x 1)", done.stderr)

    def test_other_kinds_get_the_line_that_converts_them(self):
        self.refused(archive({"xl/workbook.xml": b""}, ""), "read_excel")
        self.refused(b"PAR1\x15", "read_parquet")
        self.refused(b"\x80\x04\x95", "never unpickled")
        self.refused(npy(b"\x80\x04", "|O"), "never unpickled")

    def test_repeated_sparse_entries(self):
        def coo(values):
            return archive({"format": npy(b"coo", "|S3", ()), "shape": integers(2, 2),
                            "data": values, "row": integers(0, 0, 1), "col": integers(1, 1, 0)})
        self.assertEqual(self.read(coo(npy(b"\1\1\1", "|b1", (3,)))), [[0, 1], [1, 0]])
        self.assertEqual(self.read(coo(npy(b"\xc0\xc0\1", "|i1", (3,)))), [[0, -128], [1, 0]])
        self.refused(coo(npy(b"\x40\x40\1", "|i1", (3,))), "ambiguous")

    def test_coordinates_in_one_member(self):
        coo = {"format": npy(b"coo", "|S3", ()), "shape": CSR["shape"], "data": CSR["data"]}
        for fortran, indices in ((False, (0, 0, 1, 0, 1, 1)), (True, (0, 0, 0, 1, 1, 1))):
            coords = npy(bytes(indices), "|i1", (2, 3), fortran)
            self.assertEqual(self.read(archive({**coo, "coords": coords})), W)
        self.refused(archive({**coo, "coords": npy(bytes(6), "|i1", (3, 2))}), "corrupt")

    def test_sparse_blocks_in_fortran_order(self):
        bsr = {**CSR, "format": npy(b"bsr", "|S3", ()), "indices": integers(0, 0),
               "indptr": integers(0, 1, 2),
               "data": npy(doubles(1, 0, -2, 3), "<f8", (2, 1, 2), True)}
        self.assertEqual(self.read(archive(bsr)), W)

    def test_metadata_may_hold_zero_characters(self):
        content = safetensors({"a\0": "\0"}, **{"\\u0000": ("F64", [2, 2], doubles(1, -2, 0, 3))})
        self.assertEqual(self.read(content, "--key", "\\u0000"), W)


class Damage(ImportCase):
    def test_truncation_is_an_error(self):
        for name, content in FILES.items():
            for length in (len(content) // 2, len(content) - 8, len(content) - 1):
                with self.subTest(name, length=length):
                    self.refused(content[:length], "w.bin")

    def test_a_flipped_bit_under_a_checksum_is_an_error(self):
        stored = archive({"W": NPY}, method=zipfile.ZIP_STORED)
        for content, place in [(stored, stored.index(doubles(3)) + 6), (FILES["gzip"], -12),
                               (FILES["mat, compressed"], -8)]:
            damaged = bytearray(content)
            damaged[place] ^= 1
            self.refused(bytes(damaged), "corrupt")

    def test_headers_that_disagree_with_the_data(self):
        self.refused(npy(doubles(1, 2, 3, 4), shape=(1, 1)), "corrupt")
        self.refused(npy(doubles(1), shape=(9000, 9000)), "truncated")
        self.refused(mat(mat_dense("W", (3, 3))), "corrupt")
        self.refused(mat(mat_dense("W", (1, 1)), compressed=True), "corrupt")
        self.refused(mat(mat_sparse("W", (0, 0, 2))), "out of range")
        self.refused(archive({**CSR, "indices": integers(0, 2, 1)}), "out of range")
        self.refused(archive({**CSR, "indptr": integers(0, 3, 2)}), "out of range")
        self.refused(safetensors(W=("F32", [2, 2], bytes(12))), "truncated")

    def test_limits(self):
        self.refused(npy(b"", shape=(10**6, 10**6)), "limit")
        self.refused(archive({"W": npy(b"", shape=(2**40, 2**40))}), "limit")
        self.refused(archive({**CSR, "shape": integers(10**8, 10**8)}), "limit")
        self.refused(mat(struct.pack("<II", 14, 2**32 - 8), compressed=True), "limit")
        self.refused(f"{'a' * 1001},1", "limit")
        self.refused(archive({"a" * 1001: NPY}), "limit")

    def test_values_that_are_no_weights(self):
        self.refused(npy(doubles(1, 2, float("nan"), 4)), "row 2, column 1 is NaN")
        self.refused(npy(doubles(1, float("-inf"), 3, 4)), "row 1, column 2 is infinite")
        self.refused(npy(bytes(64), "<c16"), "complex")
        self.refused(npy(bytes(64), shape=(2, 2, 2)), "3 dimensions")
        self.refused(npy(b"", shape=(0, 0)), "empty")
