"""Which array of a saved model is taken without --key, and what its name tells."""
import math

from test_input import (CSR, NPY, ImportCase, W, archive, doubles, element, mat, mat_array,
                        mat_dense, npy, safetensors)


def containers(shapes):
    """The same arrays in each kind of container. The first is all ones, and the others zeros."""
    data = {name: doubles(*[k == 0] * math.prod(shape))
            for k, (name, shape) in enumerate(shapes.items())}
    yield archive({name: npy(data[name], shape=shape) for name, shape in shapes.items()})
    yield safetensors(**{name: ("F64", shape, data[name]) for name, shape in shapes.items()})
    yield mat(*(mat_array(name, 6, (*shape, 1, 1)[:max(2, len(shape))], element(9, data[name]))
                for name, shape in shapes.items()))


RIVALS = {
    "LSTM": {"fc.weight": (2, 2), "rnn.W_ih": (8, 3), "rnn.W_hh": (8, 2)},
    "GRU with square input weights": {"W_ih": (6, 6), "W_hh": (6, 2)},
    "a layer beside another recurrence": {"w_rec": (2, 2), "encoder.weight_hh_l0": (6, 2)},
    "Keras without names": {"arr_3": (2, 2), "arr_1": (2, 8)},
    "gates without names": {"arr_0": (8, 8), "arr_1": (2, 8)},
    "input and recurrence side by side": {"i2o": (2, 2), "i2h": (2, 7)},
    "gates called dense": {"W": (3, 3), "dense": (2, 8)},
    "low rank": {"W_out": (7, 7), "m": (7, 2), "n": (7, 2)},
    "diagonal recurrence": {"weight_ih": (2, 2), "weight_hh": (2,)},
    "sparse recurrence": {"B": (2, 2), "W_indptr": (3,), "W_data": (3,)},
    "stack": {"W": (2, 2), "layers": (3, 2, 2)},
}
DERIVED = {
    "spectral_norm": {"weight_hh_l0_orig": (2, 2), "weight_hh_l0_u": (2,), "weight_hh_l0_v": (2,)},
    "spectral_norm of a parameter": {"J_orig": (2, 2), "J_u": (2,), "J_v": (2,)},
    "weight_norm": {"rec.weight_v": (2, 2), "rec.weight_g": (2, 1)},
    "weight_norm of the whole": {"J_v": (2, 2), "J_g": ()},
    "parametrization": {"rnn.parametrizations.weight_hh_l0.original": (2, 2)},
    "pruning": {"J_orig": (2, 2), "J_mask": (2, 2)},
    "pruning, with the mask lost": {"weight_hh_l0_orig": (2, 2)},
    "mask of neurons": {"J": (2, 2), "J_mask": (2,)},
    "quantization": {"weight": (2, 2), "weight_scale": ()},
}
PLAIN = {
    "vectors and scalars": {"W": (2, 2), "b": (2,), "tau_rec": (2, 1), "t": (9,), "dt": ()},
    "a linear layer": {"fc.weight": (2, 2), "fc.bias": (2,)},
    "an RNN": {"weight_hh_l0": (2, 2), "weight_ih_l0": (2, 8), "bias_hh_l0": (2,), "fc": (5, 2)},
    "a reservoir": {"W": (4, 4), "W_in": (4, 2), "Wout": (9, 4)},
    "positions": {"A": (7, 7), "xyz": (7, 3)},
    "an empty array": {"W": (2, 2), "log": (0, 5)},
}


class Choice(ImportCase):
    def check(self, cases, reason):
        for case, shapes in cases.items():
            name, (n, _) = next(iter(shapes.items()))
            for kind, content in enumerate(containers(shapes)):
                with self.subTest(case, kind=kind):
                    if reason:
                        self.refused(content, reason)
                    self.assertEqual(self.read(content, *(["--key", name] if reason else [])),
                                     [[1] * n] * n)

    def test_another_array_could_be_the_recurrence(self):
        self.check(RIVALS, "choose one with --key")

    def test_the_stored_array_is_not_the_one_that_runs(self):
        self.check(DERIVED, "computed from what is stored")

    def test_nothing_else_could_be_the_recurrence(self):
        self.check(PLAIN, None)

    def test_what_cannot_be_read_could_be_the_recurrence(self):
        for content in (archive({"W": NPY, "model": npy(b"\x80\x03", "|O", ())}),
                        archive({"W.npy": NPY, "rec.csv": "1"}, ""),
                        safetensors(W=("F64", [2, 2], NPY[-32:]), J=("F4", [2], b"\0")),
                        mat(mat_dense("W"), mat_array("net", 17, (1, 1), b""))):
            self.refused(content, "(cannot be read)")
            self.assertEqual(self.read(content, "--key", "W"), W)

    def test_text_and_folders_could_not(self):
        members = {"run/": "", "run/W.npy": NPY, "run/.DS_Store": "x", "__MACOSX/._W.npy": "x",
                   "run/names.npy": npy(bytes(16), "<U1"), "run/day.npy": npy(bytes(32), "<M8[D]")}
        self.assertEqual(self.read(archive(members, "")), W)

    def test_a_matrix_beside_a_sparse_one(self):
        self.refused(archive({**CSR, "J": NPY}), "choose one with --key")

    def test_keras_is_not_read_the_wrong_way_round(self):
        for name in ("simple_rnn/recurrent_kernel:0", "layers/simple_rnn/cell/vars/1",
                     "layers/rnn/cell/cells/simple_rnn_cell_1/vars/1", "SimpleCell_0/h/kernel"):
            content = archive({name: npy(doubles(1, 0, -2, 3)), "kernel": npy(b"", shape=(5, 2))})
            for key in ([], ["--key", name]):
                self.assertEqual(self.read(content, "--transpose", *key), W)
            self.refused(content, "give --transpose", "--key", name)
            if name.startswith("SimpleCell"):
                self.refused(content, "give --transpose")
            else:
                self.assertEqual(self.read(content), W)
