"""Checkpoints that PyTorch writes here, and the steps of its layers."""
import argparse
import collections
import copy
import json
import unittest
import warnings
import zipfile
from fractions import Fraction

from model_support import ModelCase, named_arrays
from support import PROVED, REJECTED
from test_input import archive

try:
    import torch
    from torch.nn.utils import prune
except ImportError:
    torch = None


def setUpModule():
    if not torch:
        raise unittest.SkipTest("torch is absent")
    torch.set_num_threads(1)


def exactly(tensor):
    return [[Fraction(x) for x in row] for row in tensor.squeeze().double().tolist()]


def one_step(module, suffix="_l0"):
    """An input, a state and the next state, from a cell with one position's parameters."""
    kind = type(module).__name__.removesuffix("Cell")
    extra = {"nonlinearity": module.nonlinearity} if kind == "RNN" else {}
    inputs = getattr(module, "weight_ih" + suffix).shape[1]
    cell = getattr(torch.nn, kind + "Cell")(inputs, module.hidden_size, module.bias, **extra)
    cell.load_state_dict({name: getattr(module, name + suffix) for name in cell.state_dict()})
    given = torch.randn(1, inputs)
    state = torch.rand(2 if kind == "LSTM" else 1, 1, module.hidden_size)
    after = cell(given, tuple(state) if kind == "LSTM" else state[0])
    return [torch.cat(tuple(x)).flatten().tolist() for x in (given, state, after)]


class Mine(dict):
    """Python would run a command to rebuild it."""

    def __reduce__(self):
        return exec, ("open('ran', 'w')",)


class TorchCase(ModelCase):
    def setUp(self):
        super().setUp()
        warnings.simplefilter("ignore")
        torch.manual_seed(1)

    def save(self, content, legacy=False, **options):
        torch.save(content, self.folder / "m.pt", _use_new_zipfile_serialization=not legacy,
                   **options)
        return self.folder / "m.pt"


class Tensors(TorchCase):
    def test_views_strides_and_types(self):
        base = torch.randn(5, 6, 7)
        square = base[0, :3, :3]
        tagged = square.clone()
        tagged.note = "a tensor with an attribute"
        views = [square, square.t(), base[1:4, 2, ::3], base[None, 2:4, None, 5, 3:5, None],
                 base[4, 5, :3].expand(3, 3), base[4, :3, 1:2].expand(3, 3),
                 base.as_strided((4, 4), (1, 1), 9), torch.nn.Parameter(square), tagged,
                 *((50 * square).to(kind) for kind in (
                     torch.half, torch.bfloat16, torch.double, torch.int8, torch.int64)),
                 square > 0]
        for legacy in False, True:
            path = self.save({"views": views}, legacy)
            for k, view in enumerate(views):
                with self.subTest(k, legacy=legacy):
                    self.assertEqual(self.imported(path, "--key", f"views.{k}"), exactly(view))

    def test_a_bare_tensor_in_every_protocol(self):
        tensor = torch.randn(3, 3)
        for legacy in False, True:
            for protocol in 2, 3, 4, 5:
                path = self.save(tensor, legacy, pickle_protocol=protocol)
                self.assertEqual(self.imported(path), exactly(tensor))

    def test_a_checkpoint_from_a_gpu(self):
        tagger = (0, lambda storage: "cuda:0", lambda storage, location: None)
        torch.serialization._package_registry.insert(0, tagger)
        self.addCleanup(torch.serialization._package_registry.remove, tagger)
        tensor = torch.randn(3, 3)
        for legacy in False, True:
            path = self.save({"epoch": 3, "W": tensor, "note": "x", "betas": (0.9, 0.99)}, legacy)
            self.assertIn(b"cuda:0", path.read_bytes())
            self.assertEqual(self.imported(path), exactly(tensor))

    def test_other_objects_stay_opaque_and_are_never_run(self):
        tensor = torch.randn(2, 2)
        others = {"mine": Mine(), "args": argparse.Namespace(seen={1, 2}, t=torch.ones(3), b=b"x"),
                  "model": torch.nn.Linear(2, 2), "sparse": tensor.to_sparse(), "big": 2**70,
                  "array": tensor.numpy(), "rows": tensor.tolist(),
                  "quantised": torch.quantize_per_tensor(tensor, 0.1, 0, torch.qint8)}
        for legacy, protocol in (False, 2), (True, 2), (False, 4):
            path = self.save({**others, "W": tensor}, legacy, pickle_protocol=protocol)
            self.assertEqual(self.imported(path, "--key", "W"), exactly(tensor))
            for name in others:
                self.assert_refused(path, f"{name} (cannot be read)")
        self.assertFalse((self.folder / "ran").exists())
        self.assert_refused(self.save(torch.nn.GRU(1, 2)), "only GRU could rebuild")
        torch.jit.script(torch.nn.GRU(1, 2)).save(str(self.folder / "m.pt"))
        self.assert_refused(self.folder / "m.pt", "state_dict()")

    def test_a_large_vocabulary_does_not_count_as_arrays(self):
        words = collections.defaultdict(int, {f"w{k}": k for k in range(110000)})
        path = self.save({"words": words, "model": torch.nn.GRU(1, 2).state_dict()})
        self.assertIn("GRU of 2 units", self.description(path))

    def test_a_big_endian_archive(self):
        tensor = torch.randn(2, 2)
        with zipfile.ZipFile(self.save(tensor)) as file:
            members = {name: file.read(name) for name in file.namelist()}
        members.update({"m/data/0": tensor.numpy().astype(">f4").tobytes(), "m/byteorder": "big"})
        self.assertEqual(self.read(archive(members, "")), exactly(tensor))
        self.refused(archive({**members, "n/data.pkl": members["m/data.pkl"]}, ""),
                     "several checkpoints")

    def test_damage(self):
        tensor = torch.randn(8, 8)
        for legacy in False, True:
            whole = self.save({"W": tensor}, legacy).read_bytes()
            for length in 30, 200, len(whole) - 1:
                self.refused(whole[:length], "truncated")
        damaged = bytearray(self.save({"W": tensor}).read_bytes())
        damaged[damaged.index(tensor.numpy().tobytes())] ^= 1
        self.refused(bytes(damaged), "corrupt")
        self.assert_refused(self.save(torch.ones(1).expand(9000, 9000)), "past the limit")

    def test_a_system_with_a_python_number_for_d(self):
        path = self.save({"A": torch.eye(2), "B": torch.ones(2), "C": [1, 2.5], "D": 0.25})
        network = self.gammacert("import", path, "--model", "lure", expect=0).stdout
        self.assertIn("weights dense\nrow 0.25\n", network)
        self.assertIn("C 1 2 dense\nrow 1 2.5\n", network)


class Layers(TorchCase):
    def files(self, state):
        yield self.save({"epoch": 1, "state_dict": state, "args": argparse.Namespace()})
        yield self.save(state, legacy=True)
        lists = {name: tensor.tolist() for name, tensor in state.items()}
        for content in named_arrays(lists).values():
            yield self.write("m", content)
        yield self.write("m", json.dumps({"model": {"weights": lists}}))

    def test_each_step_is_that_of_pytorch(self):
        """The whole module takes the step here, so that the cells need not be trusted."""
        for kind in "RNN", "GRU", "LSTM":
            module = getattr(torch.nn, kind)(2, 3)
            given, state = torch.randn(1, 1, 2), torch.rand(2 if kind == "LSTM" else 1, 1, 1, 3)
            _, after = module(given, tuple(state) if kind == "LSTM" else state[0])
            step = [torch.cat(tuple(x)).flatten().tolist() for x in (given, state, after)]
            model = torch.nn.ModuleDict({"rnn": module, "head": torch.nn.Linear(3, 3)})
            for k, path in enumerate(self.files(model.state_dict())):
                with self.subTest(kind, file=k):
                    self.assert_step(path, *step, "--activation", "tanh")

    def test_a_certificate_is_bound_to_the_checkpoint(self):
        module = torch.nn.RNN(2, 3)
        module.weight_hh_l0.data /= 3
        self.gammacert("decide", self.save(module.state_dict()), "-o", "c", expect=PROVED)
        self.gammacert("verify", "c", self.save(module.state_dict(), legacy=True), expect=PROVED)
        module.weight_hh_l0.data[2, 1] *= 1 + 2**-23
        self.gammacert("verify", "c", self.save(module.state_dict()), expect=REJECTED)

    def test_cells_without_biases_and_of_one_unit(self):
        for cell in (torch.nn.RNNCell(2, 3, nonlinearity="relu"), torch.nn.GRUCell(3, 1),
                     torch.nn.LSTMCell(1, 1), torch.nn.GRUCell(1, 2, bias=False)):
            self.assert_step(self.save(cell.state_dict()), *one_step(cell, ""), "--activation",
                             getattr(cell, "nonlinearity", "tanh"))

    def test_stacks_and_directions(self):
        module = torch.nn.GRU(2, 3, num_layers=2, bidirectional=True)
        path = self.save(torch.nn.ModuleDict({"rnn": module}).state_dict())
        self.assert_refused(path, "--layer: rnn.l0 (GRU of 3), rnn.l0_reverse (GRU of 3), rnn.l1 (")
        for position in "l0", "l0_reverse", "l1", "l1_reverse":
            self.assert_step(path, *one_step(module, "_" + position), "--layer", "rnn." + position)

    def test_a_training_checkpoint_whose_layer_shares_one_storage(self):
        """cuDNN makes the parameters views of one buffer."""
        module = torch.nn.LSTM(2, 2)
        optimizer = torch.optim.Adam(module.parameters())
        module(torch.ones(1, 1, 2))[0].sum().backward()
        optimizer.step()
        torch.nn.utils.vector_to_parameters(torch.randn(48), module.parameters())
        path = self.save({"model": module.state_dict(), "optimizer": optimizer.state_dict()})
        self.assert_step(path, *one_step(module))

    def test_variants_are_refused_by_name(self):
        utils, gru = torch.nn.utils, torch.nn.GRU(2, 2)
        for change in (utils.weight_norm, utils.spectral_norm, utils.parametrizations.orthogonal,
                       lambda module, name: prune.l1_unstructured(module, name, 0.5)):
            module = change(copy.deepcopy(gru), "weight_hh_l0")
            self.assert_refused(self.save(module.state_dict()), "computed from what is stored")
        path = self.save(utils.weight_norm(gru, "weight_ih_l0").state_dict())
        self.description(path)
        self.assertIn("computed from what is stored",
                      self.gammacert("decide", path, "--input", 1).stderr)
        self.assert_refused(self.save(torch.nn.LSTM(2, 3, proj_size=2).state_dict()), "projection")

    def test_packed_weights_are_refused_by_name(self):
        try:
            model = torch.quantization.quantize_dynamic(torch.nn.Sequential(torch.nn.LSTM(2, 2)))
        except RuntimeError:
            self.skipTest("this torch cannot quantise")
        self.assert_refused(self.save(model.state_dict()), "quantised, packed weights")
