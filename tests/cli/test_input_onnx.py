"""ONNX files from PyTorch's exporter and from ONNX's own builder, and the steps of their layers."""
import importlib
import io
import math
import unittest
import warnings

from model_support import ModelCase, as_float32
from test_input import W

try:
    import numpy
    import onnx
    from onnx import helper, numpy_helper
except ImportError:
    onnx = None

GATES = {"RNN": 1, "GRU": 3, "LSTM": 4}


def setUpModule():
    if not onnx:
        raise unittest.SkipTest("onnx is absent")


def model(nodes, arrays, **options):
    stored = [array if isinstance(array, onnx.TensorProto) else numpy_helper.from_array(array, name)
              for name, array in arrays.items()]
    return helper.make_model(helper.make_graph(nodes, "g", [], [], stored), **options)


def operands(kind, directions=1, units=2):
    random, rows = numpy.random.default_rng(1), GATES[kind] * units
    shapes = {"W": (rows, 3), "R": (rows, units), "B": (2 * rows,)}
    return {name: random.uniform(-1, 1, (directions, *shape)).astype("f")
            for name, shape in shapes.items()}


def node(kind, inputs=("X", "W", "R", "B"), **attributes):
    return helper.make_node(kind, inputs, ["Y"], "cell", **attributes)


class OnnxCase(ModelCase):
    def save(self, nodes, arrays):
        return self.write("m.onnx", model(nodes, arrays).SerializeToString())


class Initialisers(OnnxCase):
    def test_types_raw_and_listed(self):
        types = onnx.TensorProto
        arrays = {kind: numpy.array(W, kind) for kind in ("f2", "f4", "f8", "i1", "i8")}
        for kind in "FLOAT16", "BFLOAT16", "FLOAT", "DOUBLE", "INT8", "INT64":
            arrays[kind] = helper.make_tensor(kind, getattr(types, kind), (2, 2), sum(W, []))
        path = self.save([], arrays)
        for name in arrays:
            self.assertEqual(self.imported(path, "--key", name), W, name)
        self.assert_refused(path, "choose one with --key: f2 (2 x 2), f4 (2 x 2)")

    def test_a_constant_matrix_is_not_passed_over(self):
        reservoir = helper.make_node("Constant", [], ["J"],
                                     value=numpy_helper.from_array(numpy.float32(W)))
        path = self.save([reservoir], {"readout": numpy.eye(2)})
        self.assert_refused(path, "--key: readout (2 x 2), J (2 x 2)")
        self.assertEqual(self.imported(path, "--key", "J"), W)

    def test_a_product_shows_which_way_round_a_matrix_is(self):
        make, turned = helper.make_node, [*map(list, zip(*W))]
        flip = make("Transpose", ["J"], ["T"])
        for nodes, by_columns in [([make("MatMul", ["J", "x"], ["y"])], True),
                                  ([make("MatMul", ["x", "J"], ["y"])], False),
                                  ([flip, make("MatMul", ["x", "T"], ["y"])], True),
                                  ([make("Gemm", ["x", "J"], ["y"])], False),
                                  ([make("Gemm", ["x", "J"], ["y"], transB=1)], True),
                                  ([flip, make("Gemm", ["T", "x"], ["y"], transA=1)], True)]:
            path = self.save(nodes, {"J": numpy.array(W)})
            if by_columns:
                self.assertEqual(self.imported(path), W)
                continue
            self.assert_refused(path, "give --transpose")
            self.assert_refused(path, "give --transpose", "--key", "J")
            self.assertEqual(self.imported(path, "--transpose"), turned)
        path = self.save([make("MatMul", ["h", "weight_hh"], ["y"])], {"weight_hh": numpy.array(W)})
        self.assert_refused(path, "rows are the sources")

    def test_a_matrix_that_the_graph_alters_is_not_the_network(self):
        make = helper.make_node
        for name in "J", "weight_hh":
            for nodes in ([make("Abs", [name], ["A"]), make("MatMul", ["A", "x"], ["y"])],
                          [make("MatMul", [name, "x"], ["y"]), make("MatMul", ["x", name], ["z"])]):
                path = self.save(nodes, {name: numpy.array(W)})
                self.assert_refused(path, "computed from what is stored")
                self.assertEqual(self.imported(path, "--key", name), W)

    def test_external_data_is_never_opened(self):
        whole = model([node("RNN")], operands("RNN"))
        onnx.save(whole, str(self.folder / "m.onnx"), save_as_external_data=True, location="data",
                  size_threshold=0)
        self.assert_refused("m.onnx", "in another file")
        self.assert_refused("m.onnx", "does not hold", "--key", "R")

    def test_damage(self):
        whole = model([node("RNN")], operands("RNN"))
        self.refused(whole.SerializeToString()[:100], "truncated or corrupt")
        whole.graph.initializer[1].raw_data += b"\0"
        self.refused(whole.SerializeToString(), "corrupt")


class Nodes(OnnxCase):
    def test_each_step_is_that_of_onnx(self):
        """The oracles are the reference operators with which ONNX makes its own test data."""
        given, h, c = numpy.float32([[[0.5, -1, 2]]]), *numpy.float32([[[0.25, -0.5]], [[1, 0.75]]])
        for kind in "RNN", "LSTM":
            cases = importlib.import_module(f"onnx.backend.test.case.node.{kind.lower()}")
            state = {"initial_h": h, **({"initial_c": c} if kind == "LSTM" else {})}
            arrays = operands(kind, directions=2)
            path = self.save([node(kind, hidden_size=2, direction="bidirectional", layout=1)],
                             arrays)
            for k, layer in enumerate(("cell", "cell_reverse")):
                own = {name: array[k:k + 1] for name, array in arrays.items()}
                start = {name: array[None] for name, array in state.items()}
                _, after = getattr(cases, f"{kind}_Helper")(X=given, **own, **start).step()
                ours = self.step(path, given.ravel().tolist(),
                                 numpy.ravel(list(state.values())).tolist(), "--layer", layer)
                numpy.testing.assert_allclose(ours[:2], after.ravel(), atol=1e-5)

    def test_each_step_is_that_of_the_exported_module(self):
        """Without constant folding, nodes reorder PyTorch's gates as the graph runs."""
        try:
            import torch
        except ImportError:
            self.skipTest("torch is absent")
        warnings.simplefilter("ignore")
        torch.manual_seed(1)
        for module in (torch.nn.RNN(2, 3, nonlinearity="relu"), torch.nn.GRU(2, 3),
                       torch.nn.LSTM(2, 3)):
            lstm = isinstance(module, torch.nn.LSTM)
            given, state = torch.randn(1, 1, 2), torch.rand(1 + lstm, 1, 1, 3)
            arguments = given, tuple(state) if lstm else state[0]
            step = [torch.cat(tuple(x)).flatten().tolist()
                    for x in (given, state, module(*arguments)[1])]
            for version, folding in (9, False), (14, False), (14, True):
                with self.subTest(module, version=version, folding=folding):
                    torch.onnx.export(module, arguments, file := io.BytesIO(),
                                      opset_version=version,
                                      do_constant_folding=folding)
                    self.assert_step(self.write("m.onnx", file.getvalue()), *step)

    def test_activations_of_a_plain_layer(self):
        arrays = {"W": numpy.float32([[[1]]] * 2), "R": numpy.float32([[[0.5]]] * 2)}
        for names, alphas, expected in [
                (["Tanh", "LeakyRelu"], {}, -2 * as_float32(0.01)),
                (["Elu", "LeakyRelu"], {"activation_alpha": [2.0, 0.25]}, -0.5),
                (["Tanh", "Elu"], {"activation_alpha": [2.0]}, 2 * math.expm1(-2)),
                (["Relu", "Sigmoid"], {}, 1 / (1 + math.exp(2)))]:
            layer = node("RNN", "XWR", direction="bidirectional", activations=names, **alphas)
            self.assert_step(self.save([layer], arrays), [-1], [-2], [expected], "--layer",
                             "cell_reverse")

    def test_weights_that_nodes_rearrange(self):
        arrays = {"W": numpy.ones((1, 2, 1), "f"), "shape": numpy.array([1, 0, -1]),
                  "U": numpy.float32([[[9, 1, 0], [9, -2, 3]]])}
        nodes = [helper.make_node("Slice", ["U"], ["cut"], starts=[-2], ends=[99], axes=[-1]),
                 helper.make_node("Transpose", ["cut"], ["turned"]),
                 helper.make_node("Reshape", ["turned", "shape"], ["R"]), node("RNN", "XWR")]
        self.assertEqual(self.imported(self.save(nodes, arrays)), W)

    def test_variants_are_refused_by_name(self):
        with_peepholes = ("X", "W", "R", "B", "", "", "", "P")
        for kind, reason, attributes in [
                ("GRU", "other GRU reset", {}), ("RNN", "clip", {"clip": 1.0}),
                ("LSTM", "input_forget", {"input_forget": 1}),
                ("LSTM", "peepholes", {"inputs": with_peepholes}),
                ("LSTM", "hard gates", {"activations": ["HardSigmoid", "Tanh", "Tanh"]}),
                ("LSTM", "Relu, in place of tanh", {"activations": ["Sigmoid", "Tanh", "Relu"]}),
                ("RNN", "the activation Affine", {"activations": ["Affine"]}),
                ("LSTM", "not the standard's", {"domain": "com.example"}),
                ("RNN", "hidden_size", {"hidden_size": 3}),
                ("RNN", "an input of the graph", {"inputs": "XWZ"})]:
            with self.subTest(reason):
                arrays = {**operands(kind), "P": numpy.ones((1, 6), "f")}
                self.assert_refused(self.save([node(kind, **attributes)], arrays), reason)

    def test_a_name_of_pytorch_does_not_hide_what_the_graph_does(self):
        arrays = {**operands("RNN"), "weight_hh_l0": numpy.float32(W),
                  "two": numpy.float32([[[2]]])}
        scaled = helper.make_node("Mul", ["two", "weight_hh_l0"], ["S"])
        path = self.save([scaled, node("RNN", "XWS")], arrays)
        self.assert_refused(path, "computed from what is stored, by Mul")

    def test_a_layer_in_both_branches_is_one_layer(self):
        branch = helper.make_graph([node("LSTM")], "branch", [], [])
        choice = helper.make_node("If", ["c"], ["Y"], then_branch=branch, else_branch=branch)
        self.assertIn("layer cell, LSTM of 2",
                      self.description(self.save([choice], operands("LSTM"))))
