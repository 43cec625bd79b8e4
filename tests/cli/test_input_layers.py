"""Recurrent layers, JSON and Lur'e systems, in containers that are written here."""
import json
from fractions import Fraction

from model_support import ModelCase, as_float32, flat, named_arrays, shape
from support import ERROR, PROVED, REFUTED, REJECTED
from test_input import W, archive, doubles, element, mat, mat_array, mat_sparse, npy

RNN = {"rnn.weight_hh_l0": [[0.25, 0], [0.125, 0.5]], "rnn.weight_ih_l0": [[1, 2, 3], [0, -1, 0.5]],
       "rnn.bias_ih_l0": [0.5, 1], "rnn.bias_hh_l0": [0.25, -4], "fc.weight": [[9, 9], [9, 9]]}
GRU = {"weight_hh": [[0.125], [0.25], [0.5]], "weight_ih": [[1], [2], [3]],
       "bias_ih": [10, 20, 30], "bias_hh": [100, 200, 300]}


class LayerCase(ModelCase):
    def save(self, arrays, name="m.json"):
        return self.write(name, json.dumps(arrays))

    def network(self, path, *options):
        return self.gammacert("import", path, *options, expect=0).stdout


class Layers(LayerCase):
    def test_a_gru_keeps_the_bias_inside_its_reset(self):
        for content in named_arrays(GRU).values():
            self.assertIn("model gru\nactivation tanh\nweights dense\nrow 0.5\ngates 2 1 dense\n"
                          "row 0.125\nrow 0.25\nbias 300\n", self.network(self.write("m", content)))

    def test_the_same_gru_as_keras_stores_it(self):
        keras = {"recurrent_kernel": [[0.25, 0.125, 0.5]], "kernel": [[2, 1, 3]],
                 "bias": [[20, 10, 30], [200, 100, 300]]}
        paths = {f"gru/gru_cell/{name}:0": array for name, array in keras.items()}
        for content in json.dumps({"gru": keras}), *named_arrays(paths).values():
            self.assertEqual(self.network(self.write("m", content), "--layer", "gru"),
                             self.network(self.save(GRU)))

    def test_the_claim_has_the_exact_constant_term(self):
        for given, term in ("0.1,0,1", "3.85 -2.5"), ("2", "12.75 -4"), ("0", "0.75 -3"):
            self.gammacert("equilibria", self.save(RNN), "--activation", "tanh", "--input", given,
                           "-o", "c", expect=PROVED)
            self.assertIn(f"\ninput {term}\n", (self.folder / "c").read_text())
        done = self.gammacert("decide", "m.json", "--input", "1,2", expect=ERROR)
        self.assertIn("layer rnn, of length 3", done.stderr)

    def test_a_certificate_is_bound_to_the_layer_and_its_input(self):
        other = {name.replace("rnn", "other"): RNN[name] for name in RNN}
        self.save({**RNN, **other, "other.weight_hh_l0": [[0.25, 0], [0, 0.5]]})
        self.save({**RNN, "rnn.bias_hh_l0": [0, 0]}, "retrained.json")
        done = self.gammacert("decide", "m.json", "--layer", "rnn", "-o", "c", expect=PROVED)
        self.assertIn("rnn; this is about that layer alone", done.stdout)
        for question, verdict in [("--layer rnn", PROVED), ("--layer rnn.l0 --input 1", PROVED),
                                  ("--layer other", REJECTED), ("", ERROR)]:
            self.gammacert("verify", "c", "m.json", *question.split(), expect=verdict)
        self.gammacert("equilibria", self.save(RNN), "--activation", "tanh", "--input", 1,
                       "-o", "c", expect=PROVED)
        for name, given, verdict in [("m.json", "1,1,1", PROVED), ("m.json", "2", REJECTED),
                                     ("retrained.json", "1", REJECTED)]:
            self.gammacert("verify", "c", name, "--condition", "equilibria", "--activation", "tanh",
                           "--input", given, expect=verdict)

    def test_a_stored_verdict_names_the_layer_too(self):
        self.gammacert("decide", self.save(RNN), "--out-dir", "kept", expect=PROVED)
        for command in "decide", "verify":
            done = self.gammacert(command, "m.json", "--out-dir", "kept", "--json", expect=PROVED)
            self.assertEqual(json.loads(done.stdout)["layer"], "rnn")

    def test_a_refutation_says_that_the_input_may_not_reach_it(self):
        path = self.save({**RNN, "rnn.weight_hh_l0": [[2, 0], [0, 0]]})
        done = self.gammacert("certify", path, "--activation", "tanh", expect=REFUTED)
        self.assertIn("that layer alone", done.stdout)
        self.assertIn("may not reach",
                      self.gammacert("decide", path, "--activation", "tanh", expect=REFUTED).stdout)

    def test_a_constant_term_is_not_offered_as_the_input_of_the_layer(self):
        path = self.save({**RNN, "rnn.weight_hh_l0": [[2, 0], [0, 0]]})
        done = self.gammacert("decide", path, "--activation", "tanh", expect=REFUTED)
        self.assertIn("`simulate` on the certificate", done.stdout)

    def test_a_plain_layer_without_its_activation_stands_for_the_class(self):
        done = self.gammacert("import", self.save(RNN), expect=0)
        self.assertIn("model discrete\nactivation monotone", done.stdout)
        self.assertIn("states no activation", done.stderr)

    def test_a_key_takes_the_array_alone(self):
        result = self.json("decide", self.save(RNN), "--key", "rnn.weight_hh_l0", expect=PROVED)
        self.assertEqual((result["model"], result.get("layer")), ("discrete", None))
        self.assertEqual(self.json("decide", "m.json", expect=PROVED)["layer"], "rnn")

    def test_refusals(self):
        without_bias = {name: GRU[name] for name in GRU if name != "bias_hh"}
        for arrays, options, reason in [
                (RNN, "--layer lstm", "no layer is called 'lstm'; the file holds rnn (RNN of 2)"),
                (RNN, "--layer rnn --key fc.weight", "exclude each other"),
                (RNN, "--model gru", "has the model discrete, not gru"),
                (GRU, "--model discrete", "has the model gru, not discrete"),
                (GRU, "--activation relu", "contradict"), (GRU, "--transpose", "own orientation"),
                ({"W": W}, "--layer W", "--key takes any array: W (2 x 2)"),
                ({"W": W}, "--model lstm", "needs a layer"),
                (without_bias, "", "only one of bias_ih and bias_hh"),
                ({**GRU, "bias_hh": [1, 2]}, "", "does not fit this GRU of 1 unit"),
                ({**GRU, "weight_hh": [[1], [2]]}, "", "not that of an RNN, GRU or LSTM"),
                ({**GRU, "weight_hh": [[1], [None], [3]]}, "", "ragged, or hold more than numbers"),
                ({**GRU, "parametrizations.weight_hh.0.base": W}, "", "computed from what is"),
                ({**GRU, "weight_hh_scale": 2}, "", "computed from what is stored"),
                ({**GRU, "layernorm_h.weight": [1, 1, 1]}, "", "normalisation or peepholes"),
                ({"weight_hh": W, "weight_ih": [[1, 2]]}, "", "--key weight_hh --transpose"),
                ({"cell": {**GRU, "tau": 2}}, "", "own cells lack"),
                ({"weight_hh": GRU["weight_hh"], "bias": [1, 2, 3]}, "", "not called bias_ih"),
                ({**RNN, "rnn.weight_ch_l0": [1, 1]}, "", "normalisation or peepholes"),
                ({**RNN, "rnn": {"bias_hh_l0": [0, 0]}}, "", "two arrays called"),
                ({**RNN, "rnn": {"weight_hh_l0": W}}, "--layer rnn", "several layers are called"),
                ({"0._all_weight_values.0.param": [None]}, "", "quantised, packed")]:
            with self.subTest(reason):
                self.assert_refused(self.save(arrays), reason, *options.split())
        self.assert_refused(self.matrix(W), "single matrix", "--layer", "rnn")

    def test_an_array_that_may_change_the_step_is_not_passed_over(self):
        cell = {"weight_hh": W, "weight_ih": W}
        for arrays, layer in [({**RNN, "rnn.mask": W}, "rnn"), ({**cell, "M": W}, "cell"),
                              ({**cell, "tau": 2}, "cell"), ({"own": {**cell, "k": 1}}, "own")]:
            self.assert_refused(self.save(arrays), "may change its step")
            self.network("m.json", "--layer", layer)
        self.network(self.save({**cell, "W_out": W, "epoch": 3, "losses": [3, 2, 1]}))

    def test_absent_biases_are_zero_only_in_a_whole_layer(self):
        self.assert_refused(self.save({"weight_hh": GRU["weight_hh"]}), "save the whole layer")
        path = self.save({name: GRU[name] for name in ("weight_hh", "weight_ih")})
        self.assertIn("no biases for it, so they are 0", self.description(path))
        self.assertNotIn("no biases", self.description(self.save(GRU)))

    def test_a_stored_cell_is_not_changed_in_part(self):
        path = self.write("net", self.network(self.save(GRU)))
        self.assertEqual(self.network(path), path.read_text())
        self.assert_refused(path, "is for one matrix", "--transpose")
        self.assert_refused(path, "has the model gru", "--model", "lstm")

    def test_a_network_of_several_matrices_is_not_taken_for_one(self):
        self.network(self.matrix(W), "--delayed", "all", "-o", "late")
        self.assert_refused("w.csv", "holds a delayed-field network", "--delayed", "late")


class Json(LayerCase):
    def test_numbers_are_the_nearest_double(self):
        path = self.save({"run": {"name": "a", "tags": ["b"], "ok": True,
                                  "W": [[0.1, 10**30], [0, -3]]}})
        self.assertEqual(self.imported(path), [[Fraction(0.1), Fraction(1e30)], [0, -3]])
        self.assertIn("array run.W; numbers taken as the nearest double", self.description(path))
        self.assertEqual(self.imported(path, "--as", "float32")[0][0], Fraction(as_float32(0.1)))

    def test_lists_of_layers(self):
        path = self.save({"layers": [{"weights": [[[1, 2]], W, [0, 0]]}]})
        self.assertEqual(self.imported(path, "--key", "layers.0.weights.1"), W)

    def test_a_damaged_matrix_is_not_passed_over(self):
        for damaged in [[1, 2], [3]], [[1, None], [3, 4]], [["1", "2"], ["3", "4"]]:
            path = self.save({"J": damaged, "W": W})
            self.assert_refused(path, "J (cannot be read)")
            self.assert_refused(path, "ragged, or holds more than numbers", "--key", "J")

    def test_a_setting_is_no_network(self):
        path = self.save({"name": "run", "dropout": 0.5})
        self.assert_refused(path, "not matrices of numbers")
        self.assertEqual(self.imported(path, "--key", "dropout"), [[0.5]])
        self.assertEqual(self.imported(self.save({"W": [[0.5]]})), [[0.5]])

    def test_a_short_list_of_edges_is_no_matrix(self):
        edges = [[0, 1, 0.5], [1, 2, 4], [2, 0, 3]]
        path = self.save({"n": 3, "edges": edges})
        self.assert_refused(path, "or a list of edges")
        self.assertEqual(self.imported(path, "--key", "edges"), edges)

    def test_the_labels_of_a_table_are_not_ignored(self):
        table = {"index": ["a", "b"], "data": W}
        self.assertEqual(self.imported(self.save({**table, "columns": ["a", "b"]})), W)
        self.assert_refused(self.save({**table, "columns": ["b", "a"]}), "save it as CSV")
        self.assert_refused(self.save({"columns": ["source", "target"], "data": W}), "as CSV")
        self.assert_refused(self.save({"index": ["a", "a"], "data": W}), "distinct")

    def test_tables_and_series_are_matched_by_label(self):
        for a, b in "ab", (0, 1):
            weights = self.write("w.csv", f",{a},{b}\n{a},0,0\n{b},0,0\n")
            late = self.save({"index": [b, a], "columns": [b, a], "data": [[1, 2], [3, 4]]})
            self.assertIn("delayed dense\nrow 4 3\nrow 2 1\n",
                          self.network(weights, "--delayed", late))
            for gains in ({"index": [b, a], "data": [3, 2]},
                          {"index": [b, a], "columns": ["gain"], "data": [[3], [2]]},
                          {"index": ["gain"], "columns": [b, a], "data": [[3, 2]]}):
                self.assertIn("gain 2 3\n",
                              self.network(weights, "--gain", f"{self.save(gains)}:data"))

    def test_bad_syntax_has_its_line(self):
        for rest in ',\n"J": [[NaN]]}', ',\n"W": 2}', ',\n"J": [[1]', "}\n{}":
            self.refused('{"W": 1' + rest, "line 2, column")
        for start in "// weights\n", "```json\n":
            self.refused(start + '{"W": [[1]]}', "JSON after a comment or a code fence")


SYSTEM = {"A": [[1, 2], [3, 4]], "B": [[5], [6]], "C": [[7, 8]], "D": [[0.5]]}
PARTS = "A 2 2 dense\nrow 1 2\nrow 3 4\nB 2 1 dense\nrow 5\nrow 6\nC 1 2 dense\nrow 7 8\n"


class Systems(LayerCase):
    def system(self, arrays, *options):
        return self.network(self.save(arrays), "--model", "lure", *options)

    def test_every_container(self):
        columns = [mat_array(name, 6, shape(rows),
                             element(9, doubles(*flat([*map(list, zip(*rows))]))))
                   for name, rows in SYSTEM.items()]
        for content in *named_arrays(SYSTEM).values(), mat(*columns):
            network = self.network(self.write("m", content), "--model", "discrete-lure")
            self.assertIn("model discrete-lure\n", network)
            self.assertIn("weights dense\nrow 0.5\n" + PARTS, network)
        sparse = self.write("m", mat(mat_sparse("A"), *columns[1:]))
        self.assertIn("A 2 2 dense\nrow 1 -2\nrow 0 3\n", self.network(sparse, "--model", "lure"))

    def test_vectors_scalars_and_small_letters(self):
        whole = self.system(SYSTEM)
        self.assertEqual(self.system({"A": SYSTEM["A"], "b": [5, 6], "c": [7, 8], "d": 0.5}), whole)
        self.assertEqual(self.system({"plant": SYSTEM, "dt": 1}), whole)
        self.assertEqual(self.system({"old": {**SYSTEM, "D": 0}, "new": SYSTEM}, "--key", "new"),
                         whole)
        self.assertIn("weights dense\nrow 0\n" + PARTS, self.system({**SYSTEM, "D": []}))
        self.assertIn("row 0 0\nrow 0 0\nA 1 1 dense\nrow 1\nB 1 2 dense\nrow 2 3\n"
                      "C 2 1 dense\nrow 4\nrow 5\n",
                      self.system({"A": 1, "B": [2, 3], "C": [4, 5], "D": 0}))

    def test_transpose_turns_every_array(self):
        arrays = {"A": [[1, 2, 3], [4, 5, 6], [7, 8, 9]], "B": [[1, 2], [3, 4], [5, 6]],
                  "C": [[6, 5, 4], [3, 2, 1]], "D": [[0, 1], [0, 0]]}
        turned = {name: list(zip(*rows)) for name, rows in arrays.items()}
        self.assertEqual(self.system(turned, "--transpose"), self.system(arrays))
        self.assert_refused(self.save(turned), "must have 3 rows", "--model", "lure")

    def test_refusals(self):
        three = {name: SYSTEM[name] for name in "ABC"}
        for arrays, reason in [
                ({"A": W, "B": [1, 2]}, "C is not there; the file holds A (2 x 2), B (2 x 1)"),
                ({**SYSTEM, "A": [1, 2]}, "must be a square"),
                ({**SYSTEM, "B": 1}, "must have 2 rows"),
                ({**SYSTEM, "B": [1, 2, 3, 4]}, "must have 2 rows"),
                ({**SYSTEM, "C": W}, "must be 1 x 2"),
                ({"A": W, "B": W, "C": W, "D": 1}, "must be 0 or 2 x 2"),
                ({"A": W, "B": W, "C": W, "D": [1, 2]}, "must be 2 x 2"),
                ({**three, "d": 1}, "call it D"), ({**SYSTEM, "E": W}, "descriptor system"),
                ({"x": SYSTEM, "y": SYSTEM}, "several systems (x, y)")]:
            with self.subTest(reason):
                self.assert_refused(self.save(arrays), reason, "--model", "lure")
        self.assert_refused(self.save(three), "give --model lure")
        self.refused(npy(doubles(1, 2, 3, 4)), "needs a file with the arrays A, B, C", "--model",
                     "lure")
        self.refused(archive({}), "needs arrays A, B and C", "--model", "lure")
