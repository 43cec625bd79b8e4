"""Small model files that ask for much memory, time or depth end as errors, under a cap of 1 GB."""
import gzip
import os
import resource
import struct
import unittest
import zipfile

from support import ERROR, ROOT, SANITIZED, Case
from test_input import archive, safetensors


def checkpoint(pickle, **more):
    return archive({"m/data.pkl": b"\x80\x02" + pickle, **more}, "")


def text(word):
    return b"X" + struct.pack("<I", len(word)) + word.encode()


def tensor(offset=0, stride=2, count=4, flags=b""):
    """The pickle of a 2 x 2 view of the storage 0."""
    storage = b"(" + text("storage") + b"ctorch\nFloatStorage\n" + text("0") + text("cpu")
    return (b"ctorch._utils\n_rebuild_tensor_v2\n(" + storage + b"K%ctQ" % count
            + b"J" + struct.pack("<i", offset) + b"K\2K\2\x86\x8a\x08" + struct.pack("<q", stride)
            + b"K\1\x86\x89}" + flags + b"tR.")


def field(number, content):
    """A field of protocol buffers that holds bytes."""
    length, digits = len(content), b""
    while length >= 128:
        length, digits = length >> 7, digits + bytes([length & 127 | 128])
    return bytes([number << 3 | 2]) + digits + bytes([length]) + content


def onnx(graph):
    return b"\x08\x07" + field(7, graph)


def onnx_node(operator, inputs, output, attributes=b""):
    return field(1, b"".join(field(1, name) for name in inputs) + field(2, output)
                 + field(4, operator) + attributes)


def cap():
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))


class Bombs(Case):
    def refused(self, content, reason, padded_to=None):
        path = self.write("m", content)
        if padded_to:
            os.truncate(path, padded_to)
        done = self.gammacert("import", path, expect=ERROR, preexec_fn=cap)
        self.assertIn(reason, done.stderr)

    def test_pickles(self):
        doubling = b"}q\0" + b"h\0h\0\x86q\0" * 30
        for pickle, reason in [(b"N" + b"\x85" * 5000000 + b".", "limit of 4000000 steps"),
                               (b"}" + b"\x85" * 100000 + b".", "limit of 32 levels"),
                               (b"}q\0" + text("a") + b"h\0s.", "limit of 32 levels"),
                               (doubling + b".", "limit of 10000000 items"),
                               (b"}" + text("a" * 2000) + b"K\1s.", "limit of 1000 bytes"),
                               (b"Nr\xff\xff\xff\xff.", "corrupt"), (b"h\7.", "corrupt"),
                               (b"N(R.", "corrupt"), (b"K\1K\1a.", "corrupt"),
                               (b"\x8d" + b"\xff" * 8, "truncated"), (b"cos\nsystem", "truncated")]:
            with self.subTest(reason):
                self.refused(checkpoint(pickle), reason)

    def test_views_that_leave_their_storage(self):
        data = {"m/data/0": struct.pack("<4f", 1, 2, 3, 4)}
        self.gammacert("import", self.write("m", checkpoint(tensor(), **data)), expect=0)
        for view in tensor(offset=1), tensor(stride=3), tensor(stride=2**63 - 1), tensor(count=5):
            self.refused(checkpoint(view, **data), "does not fit its storage")
        negated = tensor(flags=b"}" + text("neg") + b"\x88s")
        for view in tensor(offset=-1), tensor(stride=-1), negated:
            self.refused(checkpoint(view, **data), "dense tensor")
        self.refused(checkpoint(tensor()), "no member m/data/0")

    def test_members_that_claim_to_be_huge(self):
        for members in ({"m/data/0": "", "m/data.pkl": tensor()},
                        {"model.weights.h5": "", "config.json": "{}"}):
            content = bytearray(archive(members, "", zipfile.ZIP_DEFLATED))
            struct.pack_into("<I", content, content.index(b"PK\1\2") + 24, 2 * 10**9)
            self.refused(bytes(content), "inflates past the limit")

    def test_files_longer_than_the_cap(self):
        self.refused('{"W": [' + "0, " * 100, "limit of 128 MiB", padded_to=1200 << 20)
        for start in checkpoint(tensor()), onnx(b""), b"\x89HDF":
            self.refused(start, "limit of 2 GiB", padded_to=3 << 30)

    def test_json(self):
        for value in "[" + "0," * 5000001 + "0]", "[" + "{}," * 1000001 + "0]":
            self.refused('{"W": ' + value + "}", "past the limit")
        self.refused('{"a":' * 40 + "1" + "}" * 40, "limit of 32 levels")
        self.refused('{"a":' + "[" * 100000 + "]" * 100000 + "}", "depth")
        header = safetensors({"a": [{}] * 1000001})
        self.refused(header, "past the limit")

    @unittest.skipIf(SANITIZED, "the sanitizer has its own allocator")
    def test_a_damaged_length_in_hdf5_is_no_lack_of_memory(self):
        content = bytearray(gzip.decompress((ROOT / "tests/cli/keras/keras3.h5.gz").read_bytes()))
        length_of_text = content.index(b"model_config") + 48
        struct.pack_into("<I", content, length_of_text, 3 << 30)
        self.refused(bytes(content), "configuration is corrupt")

    def test_layers(self):
        layers = {f"m{k}.weight_hh": ("F32", [1, 1], bytes(4)) for k in range(1001)}
        self.refused(safetensors(**layers), "limit of 1000 recurrent layers")

    def test_onnx(self):
        self.refused(onnx(field(1, b"") * 3000000), "unpacks past the limit")
        graph = b""
        for _ in range(1000):
            graph = onnx_node(b"If", [], b"y", field(5, field(6, graph)))
        self.refused(onnx(graph), "limit of 32 levels")
        layer = onnx_node(b"RNN", [b"x", b"w", b"30"], b"y")
        self.refused(onnx(onnx_node(b"Identity", [b"30"], b"30") + layer), "32 nodes in a row")
        graph = field(5, b"\x08\x01\x10\x01" + field(8, b"0") + field(9, bytes(4)))
        for k in range(30):
            graph += onnx_node(b"Concat", [b"%d" % k] * 2, b"%d" % (k + 1),
                               field(5, field(1, b"axis")))
        self.refused(onnx(graph + layer), "unpacks past the limit")
