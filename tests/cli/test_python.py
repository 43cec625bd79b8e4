"""The Python package, on the built programs: every kind of object reaches them exactly."""
import fractions
import importlib.util
import os
import subprocess
import sys
import unittest
import warnings

from support import BUILD, GAMMACERT, PROVED, ROOT, Case

sys.path.insert(0, str(ROOT / "certify" / "python"))
import gammacert  # noqa: E402


def optional(name):
    try:
        return importlib.import_module(name)
    except ImportError:
        return None


numpy, sparse, pandas, networkx, torch = map(
    optional, ("numpy", "scipy.sparse", "pandas", "networkx", "torch"))
gammacert.PROGRAM = str(GAMMACERT)
Verdict = gammacert.Verdict
RING = [[0, 0, -1], [4, 0, 0], [0, 1.5, 0]]


class Python(Case):
    def test_only_a_proof_is_true(self):
        proved = gammacert.certify(RING, activation="tanh", transpose=False, rate=None)
        self.assertTrue(proved and proved.verdict)
        self.assertIn("globally-exponentially-stable", proved.conclusions)
        for verdict, options in ("REFUTED", {"gain": 2}), ("UNDECIDED", {"max_work": 1}):
            result = gammacert.certify(RING, **options)
            self.assertIs(result.verdict, gammacert.Verdict[verdict])
            self.assertFalse(result or result.verdict or result.conclusions)
        with self.assertRaisesRegex(gammacert.Error, "did you mean 'gain'"):
            gammacert.certify(RING, gian=2)

    def test_options_are_exact(self):
        below = float.fromhex("0x1.9999999999999p-4")
        for gain, proved in ((0.1, False), ("0.1", False), (fractions.Fraction(1, 10), False),
                             (below, True), ([below], True)):
            self.assertEqual(bool(gammacert.certify([[10]], gain=gain)), proved, gain)
        self.assertTrue(gammacert.certify([[10]], leak=0.1, gain="0.01"))

    @unittest.skipUnless(numpy, "NumPy is absent")
    def test_arrays_of_every_type_and_layout_are_exact(self):
        path = self.folder / "net.cert"
        wide = numpy.random.default_rng(1).normal(size=(4, 8)) / 9
        arrays = [wide[:, ::2], wide[:, :4].T, wide[::-1, 4:], numpy.eye(2, k=1, dtype=bool),
                  numpy.array([[0, 2**63 + 1], [0, 0]], dtype="u8"), -numpy.eye(2, dtype="i1")]
        arrays += [wide[:, :4].astype(kind) for kind in ("f2", "f4", ">f8", ">f4")]
        for array in arrays:
            self.assertTrue(gammacert.certify(array, output=path))
            exact = self.matrix([map(fractions.Fraction, row) for row in array.tolist()])
            self.assertTrue(gammacert.verify(path, exact))
        self.assertIs(gammacert.verify(path, arrays[0]).verdict, gammacert.Verdict.REJECTED)
        self.assertTrue(gammacert.certify(numpy.array(RING), gain=numpy.float32(0.5),
                                          leak=numpy.arange(1, 4), tau=numpy.int64(2),
                                          tolerance=numpy.full((3, 3), 0.001)))

    @unittest.skipUnless(numpy, "NumPy is absent")
    def test_arrays_without_an_exact_meaning_are_refused(self):
        for array in numpy.eye(2, dtype=complex), numpy.ma.masked_equal(numpy.eye(2), 1):
            self.assertRaises(TypeError, gammacert.certify, array)
        for array in numpy.full((2, 2), numpy.nan), numpy.zeros((2, 3)):
            self.assertRaises(gammacert.Error, gammacert.certify, array)

    def test_no_other_library_is_imported(self):
        code = "import gammacert, sys; print(*sys.modules)"
        loaded = subprocess.check_output([sys.executable, "-B", "-c", code], text=True,
                                         cwd=ROOT / "certify" / "python").split()
        self.assertFalse({"numpy", "scipy", "pandas", "networkx", "torch"} & set(loaded))

    def test_a_bracket_alone_is_not_true(self):
        for weight, verdict in (0.5, Verdict.PROVED), (2, Verdict.REFUTED):
            found = gammacert.margin([[weight]], precision=1e-3, time_limit=60.5)
            self.assertTrue(0.99 / weight < found.lower < 1 / weight <= found.upper)
            self.assertEqual((found.verdict, bool(found)), (verdict, weight < 1))
        self.assertTrue(gammacert.margin([[-1]]).unbounded)
        found = gammacert.margin([[2]], of="stability", activation="tanh")
        self.assertTrue(0.499 < found.lower <= 0.5 <= found.upper < 0.501 and not found)

    def test_decide_proves_either_answer(self):
        self.assertIn("unique-equilibrium", gammacert.decide(RING, activation="tanh").conclusions)
        self.assertTrue(gammacert.decide(RING, require=["unique-equilibrium"], max_work=1e9))
        refuted = gammacert.decide([[2]], activation="tanh")
        self.assertIs(refuted.verdict, Verdict.REFUTED)
        self.assertIn("several-equilibria", refuted.instability)
        self.assertTrue(gammacert.decide([[2]], activation="tanh", input=[5.0]))

    def test_equilibria(self):
        found = gammacert.equilibria([[2]], 0, activation="sat").equilibria
        self.assertEqual(sorted((round(point.state[0], 9), point.stable) for point in found),
                         [(-2, True), (0, False), (2, True)])

    def test_a_nested_dictionary_is_a_checkpoint(self):
        saved = {"epoch": 3, "note": "x", "best": None, "model": {"rnn": {"weight_hh": [[0.5]]}}}
        self.assertEqual(gammacert.decide(saved).details["layer"], "model.rnn")
        self.assertRaisesRegex(TypeError, "model.W: .* as an array", gammacert.decide,
                               {"model": {"W": object()}, "J": RING})
        self.assertRaises(gammacert.Error, gammacert.decide, {"a": {"b": 0.5}})

    def test_check_judges_a_multiplier(self):
        self.assertTrue(gammacert.check([[0, 10], [-0.1, 0]], [1, 100]))
        self.assertIs(gammacert.check([[0, 10], [-0.1, 0]], 1).verdict, Verdict.REJECTED)

    def test_a_list_is_never_an_edge_list(self):
        self.assertRaises(gammacert.Error, gammacert.certify, [[1, 2, 0.5], [2, 1, 0.5]] * 5)
        self.assertEqual(gammacert.certify([[1, 2, 5], [2, 3, 4], [3, 1, 7]]).details["neurons"], 3)

    def test_bad_weights_are_errors(self):
        for weights in None, True, 0.5, [[None]], [[1j]], object():
            self.assertRaises(TypeError, gammacert.decide, weights)
        for weights in [], [[float("nan")]], [[float("inf")]], [[1, 2], [3]], "absent.csv":
            self.assertRaises(gammacert.Error, gammacert.decide, weights)


class Objects(Case):
    def same(self, weights, plain, plain_options=None, **options):
        """The program sees the same network in both."""
        path = self.folder / "net.cert"
        made = gammacert.certify(weights, output=path, **options)
        plain_options = options if plain_options is None else plain_options
        self.assertIs(gammacert.verify(path, plain, **plain_options).verdict, made.verdict)
        return made

    @unittest.skipUnless(sparse, "SciPy is absent")
    def test_sparse_matrices(self):
        for kind in "csr", "csc", "coo", "lil", "dok", "dia", "bsr":
            self.same(sparse.coo_matrix(RING).asformat(kind) * 0.1, numpy.array(RING) * 0.1)

    @unittest.skipUnless(pandas, "pandas is absent")
    def test_frames_and_series_go_by_label(self):
        for names in ["#a", 'b, "c"', "é"], [30, 10, 20], [("x", 1), ("x", 2), ("y", 1)]:
            frame = pandas.DataFrame(RING, index=names, columns=names, dtype="float32") / 3
            leak = pandas.Series([1, 2, 3.1], index=names)
            for given in leak[::-1], dict(leak[::-1]):
                self.same(frame.iloc[:, ::-1], frame.to_numpy(), {"leak": [1, 2, 3.1]}, leak=given)
        self.same(pandas.DataFrame(RING), RING)
        self.assertRaisesRegex(TypeError, "labels", gammacert.certify, {"W": frame})
        self.assertRaisesRegex(TypeError, "labels", gammacert.certify, [leak, leak[::-1], leak])
        self.same(pandas.DataFrame({"post": ["b", "a"], "pre": ["a", "b"], "weight": [0.1, 0.1]}),
                  [[0, 0.1], [0.1, 0]])
        self.assertRaises(gammacert.Error, gammacert.certify, frame.where(frame != 0))

    @unittest.skipUnless(pandas, "pandas is absent")
    def test_the_name_of_an_index_tells_the_direction(self):
        edges = pandas.DataFrame({"source": ["a", "b"], "target": ["b", "a"], "weight": [2, 0.25]})
        table = edges.pivot(index="source", columns="target", values="weight").fillna(0)
        self.assertRaisesRegex(gammacert.Error, "rows are the sources", gammacert.certify, table)
        self.same(table, [[0, 0.25], [2, 0]], {}, transpose=True)
        for same in table.T, edges.set_index("source"), edges.set_index("target"):
            self.same(same, [[0, 0.25], [2, 0]])

    @unittest.skipUnless(networkx, "NetworkX is absent")
    def test_graphs_keep_their_order_direction_and_lone_nodes(self):
        edges = [(2, 0, 0.1), (2, 0, "1/3"), (0, 0, -1)]
        both = fractions.Fraction(0.1) + fractions.Fraction(1, 3)
        for graph, back in (networkx.MultiDiGraph(), 0), (networkx.MultiGraph(), both):
            graph.add_nodes_from([2, "alone", 0])
            graph.add_weighted_edges_from(edges)
            self.same(graph, [[0, 0, back], [0, 0, 0], [both, 0, -1]],
                      {"model": "discrete", "gain": [1, 2, 3]}, model="discrete",
                      gain={0: 3, 2: 1, "alone": 2})
        self.same(networkx.path_graph(2), [[0, 1], [1, 0]])
        graph = networkx.DiGraph([("a", "a", {"strength": 2})])
        self.assertRaisesRegex(gammacert.Error, "edge_weight", gammacert.certify, graph)
        for mark in {"sign": -1}, {"type": "Inhibitory"}:
            signed = type(graph)([(0, 0, {"weight": 2, "label": "signal", **mark})])
            self.assertRaisesRegex(gammacert.Error, "its sign", gammacert.certify, signed)
            self.assertFalse(gammacert.certify(signed, edge_weight="weight"))
        self.assertTrue(gammacert.certify(type(graph)([(0, 0, {"weight": -2, "id": "signal"})])))
        result = self.same(graph, [[2]], {}, edge_weight="strength")
        self.assertEqual(result.details["blamed"], ["a"])
        for names in [1, "1"], ["a\nweights", "b"]:
            self.assertRaises(gammacert.Error, gammacert.certify, networkx.path_graph(names))

    @unittest.skipUnless(torch, "PyTorch is absent")
    def test_tensors(self):
        warnings.filterwarnings("ignore", "Sparse CSR tensor support is in beta")
        W = torch.tensor(RING, requires_grad=True) / 7
        for tensor in W, W.T, W.half(), W.bfloat16(), W.double(), (7 * W).long(), W > 0:
            self.same(tensor, tensor.tolist(), {"gain": W[1, 0].item()}, gain=W[1, 0])
        for tensor in W.to_sparse(), W.detach().to_sparse_csr(), list(W):
            self.same(tensor, W.tolist())
        self.assertRaises(TypeError, gammacert.certify, W * 1j)


@unittest.skipUnless(torch, "PyTorch is absent")
class Modules(Case):
    def setUp(self):
        super().setUp()
        torch.manual_seed(1)

    def check_against_a_step(self, layer):
        """With no input or bias, a step from h gives tanh(Wh), which is Wh for a tiny h."""
        path, tiny = self.folder / "net.cert", 2.0**-100
        gammacert.certify(layer, output=path)
        self.assertTrue(layer.training)
        u, h = torch.zeros(3, 2), tiny * torch.eye(3)
        layer.eval()
        step = layer(u, h) if isinstance(layer, torch.nn.RNNCell) else layer(u[None], h[None])[1][0]
        found = gammacert.verify(path, step.T / tiny, model="discrete", activation="tanh")
        self.assertIsNot(found.verdict, Verdict.REJECTED, found.message)

    def test_the_weights_are_those_of_a_step(self):
        from torch.nn.utils import parametrizations, prune, spectral_norm, weight_norm
        for kind, name in (torch.nn.RNN, "weight_hh_l0"), (torch.nn.RNNCell, "weight_hh"):
            for wrap in (lambda layer, name: None, weight_norm, spectral_norm,
                         parametrizations.spectral_norm, parametrizations.orthogonal,
                         lambda layer, name: prune.l1_unstructured(layer, name, 0.5)):
                layer = kind(2, 3, bias=False)
                wrap(layer, name)
                for parameter in layer.parameters():  # as an optimiser does, after the last step
                    parameter.data *= 0.9
                self.check_against_a_step(layer)

    def test_a_gated_cell_rests_where_pytorch_leaves_it(self):
        u = torch.tensor([0.5, -1], dtype=torch.double)
        for layer in torch.nn.GRU(2, 3).double(), torch.nn.LSTM(2, 3).double():
            found, = gammacert.equilibria(layer, u).equilibria
            numpy.testing.assert_allclose(found.state[:3], layer(u.expand(300, 2))[0][-1].tolist())

    def test_the_chosen_layer_brings_its_activation(self):
        model = torch.nn.ModuleDict({"a": torch.nn.RNN(2, 3, 2, nonlinearity="relu"),
                                     "ab": torch.nn.RNNCell(2, 3), "out": torch.nn.Linear(3, 3)})
        self.assertRaisesRegex(gammacert.Error, "a.l0.*ab", gammacert.certify, model)
        for layer, activation in ("a.l1", "relu"), ("ab", "tanh"):
            result = gammacert.certify(model, layer=layer, output=self.folder / "c")
            self.assertIn(f"activation {activation}", (self.folder / "c").read_text())
            self.assertIs(gammacert.verify(self.folder / "c", model.state_dict(), layer=layer,
                                           activation=activation).verdict, result.verdict)
        self.assertRaisesRegex(gammacert.Error, "is tanh, not relu", gammacert.certify, model,
                               layer="ab", activation="relu")

    def test_a_hook_may_watch_a_step_but_not_change_it(self):
        for layer in torch.nn.LSTM(2, 3, 2, bidirectional=True), torch.nn.GRUCell(2, 3):
            layer.register_forward_hook(lambda layer, given, result: None)
            gammacert.equilibria(layer, 0, layer="l1" if hasattr(layer, "mode") else None)
        before, after = torch.nn.RNNCell(2, 3), torch.nn.RNNCell(2, 3)
        before.register_forward_pre_hook(lambda layer, given: (given[0], 5 * given[1]))
        after.register_forward_hook(lambda layer, given, result: 5 * result)
        for layer in before, after:
            self.assertRaisesRegex(TypeError, "hook changes the step", gammacert.decide, layer)

    def test_other_cells_are_refused(self):
        class Leaky(torch.nn.RNNCell):
            def forward(self, u, h):
                return h + super().forward(u, h)
        for module in Leaky(2, 3), torch.nn.Linear(3, 3):
            self.assertRaises(TypeError, gammacert.decide, module)
        self.assertRaisesRegex(gammacert.Error, "projection", gammacert.decide,
                               torch.nn.LSTM(2, 3, proj_size=2), input=0)


@unittest.skipUnless(torch and importlib.util.find_spec("matplotlib"), "a library is absent")
class Tutorial(Case):
    def test_the_released_network_passes_its_gate(self):
        environment = dict(os.environ, PATH=str(BUILD), PYTHONPATH=str(ROOT / "certify" / "python"))
        done = self.run_program(sys.executable, "-B", ROOT / "examples" / "training" / "train.py",
                                "--steps", 20, env=environment, expect=0)
        self.assertRegex(done.stdout, r"free: .* bracket 0\.\d+ to .*\nheld: .* bracket 1\.02 to")
        self.assertTrue((self.folder / "training.png").read_bytes().startswith(b"\x89PNG"))
        self.gammacert("verify", "rnn.cert", "--weights", "rnn.pt", "--activation", "tanh",
                       "--require", "echo-state", expect=PROVED)
