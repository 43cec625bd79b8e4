"""Files that Keras wrote (keras/write_files.py), and other HDF5 files."""
import gzip
import io
import json
import shutil
import zipfile
from fractions import Fraction

from model_support import ModelCase
from support import ROOT
from test_input import W, archive

try:
    import h5py
    import numpy
except ImportError:
    h5py = None

FOLDER = ROOT / "tests" / "cli" / "keras"
WHOLE = ["keras2.h5", "keras2.keras", "keras3.h5", "keras3.keras"]
REFUSED = {"hard": "hard gates (hard_sigmoid)", "rectified": "activation relu, in place of tanh",
           "before": "other GRU reset", "selu": "the activation selu",
           "custom": "the class LeakyCell", "conv": "the class ConvLSTM1D"}


def steps(name):
    return json.loads((FOLDER / f"{name[:6]}.json").read_text())


def content(name):
    return gzip.decompress((FOLDER / f"{name}.gz").read_bytes())


class Keras(ModelCase):
    def test_each_step_is_that_of_keras(self):
        for name in WHOLE:
            path = self.write(name, content(name))
            for layer, step in steps(name).items():
                if layer not in REFUSED:
                    with self.subTest(name, layer=layer):
                        self.assert_step(path, *step, "--layer", layer)

    def test_variants_are_refused_by_name(self):
        for name in "keras2.h5", "keras3.keras":
            for layer, reason in REFUSED.items():
                with self.subTest(name, layer=layer):
                    self.assert_refused(FOLDER / f"{name}.gz", reason, "--layer", layer)

    def test_weights_without_a_configuration(self):
        by_class = {"standard": "lstm_1", "after": "gru_1", "plain": "simple_rnn",
                    "both/backward_memory": "bidirectional/backward_layer", "before": "gru",
                    "inner/deep": "sequential/gru", "unbiased": "gru_2", "custom": "rnn_2",
                    "conv": "conv_lstm1d"}
        reasons = {"before": "other GRU reset", "unbiased": "no bias to tell",
                   "conv": "not modelled",
                   "custom": "whose class the file does not state"}
        for name in "keras2-weights.h5", "keras2.weights.h5", "keras3.weights.h5":
            path = self.write(name, content(name))
            for layer in by_class:
                option = "--layer", by_class[layer] if name == "keras2.weights.h5" else layer
                with self.subTest(name, layer=layer):
                    if layer in reasons:
                        self.assert_refused(path, reasons[layer], *option)
                    else:
                        self.assert_step(path, *steps(name)[layer], *option, "--activation", "tanh")
        self.assertIn("logistic gates and tanh are assumed",
                      self.description(path, "--layer", "after"))
        self.assertIn("activation monotone",
                      self.gammacert("import", path, "--layer", "relu").stdout)

    def test_an_option_may_not_contradict_the_file(self):
        path = FOLDER / "keras3.keras.gz"
        self.description(path, "--layer", "relu", "--activation", "relu")
        self.assert_refused(path, "contradict the activation relu", "--layer", "relu",
                            "--activation", "tanh")
        self.assert_refused(path, "own orientation", "--layer", "relu", "--transpose")

    def reconfigured(self, config):
        weights = zipfile.ZipFile(io.BytesIO(content("keras3.keras"))).read("model.weights.h5")
        return self.write("m", archive({"config.json": config, "model.weights.h5": weights}, ""))

    def test_a_subclass_of_model_states_nothing_about_its_layers(self):
        path = self.reconfigured('{"class_name": "Mine", "config": {"size": 3}}')
        self.assertIn("are assumed", self.description(path, "--layer", "standard"))
        path = self.reconfigured('{"class_name": "Mine", "config": {"activation": "relu"}}')
        self.assert_refused(path, "the class Mine", "--layer", "layers/lstm_1/cell/vars/1")

    def test_damage(self):
        self.assert_refused(self.reconfigured('{"class_name": '), "configuration: line 1")
        for name in "keras3.keras", "keras3.h5":
            self.refused(content(name)[:-100], "truncated or corrupt", "--layer", "plain")
        damaged = bytearray(content("keras3.keras"))
        damaged[-5000] ^= 1
        self.refused(bytes(damaged), "corrupt", "--layer", "plain")


class Hdf5(ModelCase):
    def setUp(self):
        super().setUp()
        if not h5py:
            self.skipTest("h5py is absent")
        self.path = self.folder / "w.h5"

    def create(self):
        return h5py.File(self.path, "w")

    def test_types_and_layouts(self):
        kinds = ["<f8", ">f8", "<f4", "<f2", ">f2", "<i1", ">i4"]
        with self.create() as file:
            for kind in kinds:
                file.create_dataset(f"run/{kind}", data=W, dtype=kind, chunks=(1, 2),
                                    compression="gzip", shuffle=True, fletcher32=True)
            file["tenth"], file["mask"] = numpy.float32([[0.1]]), numpy.array(W) > 0
            file["brain"] = numpy.frombuffer(bytes.fromhex("803f00c000004040"), "V2").reshape(2, 2)
            file["brain"].attrs["dtype"] = "bfloat16"
        for key in *(f"run/{kind}" for kind in kinds), "brain":
            self.assertEqual(self.imported(self.path, "--key", key), W)
        self.assertEqual(self.imported(self.path, "--key", "mask"), [[1, 0], [0, 1]])
        self.assertEqual(self.imported(self.path, "--key", "tenth"), [[Fraction(13421773, 2**27)]])
        self.assert_refused(self.path, "choose one with --key: brain (2 x 2), mask (2 x 2)")
        self.assert_refused(self.path, "no array is called 'W'; the file holds brain", "--key", "W")

    def test_text_and_soft_links_are_no_rivals(self):
        with self.create() as file:
            file["run/W"], file["run/dt"], file["name"] = W, 0.1, "ring"
            file["latest"] = h5py.SoftLink("/run")
        self.assertEqual(self.imported(self.path), W)

    def test_octave_stores_by_columns(self):
        if not shutil.which("octave"):
            self.skipTest("octave is absent")
        self.run_program("octave", "--eval", "W = [1 -2; 0 3]; save -hdf5 w.h5 W", expect=0)
        self.assertEqual(self.imported(self.path), W)

    def test_other_files_are_never_opened(self):
        with h5py.File(self.folder / "other.h5", "w") as file:
            file["W"] = W
        self.write("raw", numpy.float64(W).tobytes())
        with self.create() as file:
            file["linked"] = h5py.ExternalLink("other.h5", "W")
            file.create_dataset("raw", (2, 2), "f8", external=[("raw", 0, 32)])
            layout = h5py.VirtualLayout((2, 2), "i8")
            layout[:] = h5py.VirtualSource("other.h5", "W", (2, 2))
            file.create_virtual_dataset("virtual", layout)
        for key in "linked", "raw", "virtual":
            self.assert_refused(self.path, f"{key} (cannot be read)")
            self.assert_refused(self.path, "does not hold", "--key", key)

    def test_numbers_that_stand_for_others_are_not_taken(self):
        for place, mark in (("t/W", "scale_factor"), ("t/W", "add_offset"), ("t", "pandas_type"),
                            ("t/W", "_FillValue"), ("t/W", "missing_value")):
            with self.create() as file:
                file["t/W"] = W
                file[place].attrs[mark] = 2
            self.assert_refused(self.path, "t/W (cannot be read)")
        with self.create() as file:
            file["W"] = W
            file["W"].attrs["_FillValue"] = [float("nan")]
        self.gammacert("import", self.path, expect=0)

    def test_what_was_never_written_is_not_zero(self):
        with self.create() as file:
            file.create_dataset("part", (2, 2), "f8", chunks=(1, 2))[0] = 1
            file.create_dataset("none", (9000, 9000), "f8")
        for key in "part", "none":
            self.assert_refused(self.path, "part of the data is missing", "--key", key)

    def test_a_group_inside_itself(self):
        with self.create() as file:
            file["g/W"] = W
            file["g/g"] = file["g"]
        self.assert_refused(self.path, "nested 32 deep")

    def lstm(self, version, **more):
        with self.create() as file:
            file.attrs["keras_version"] = version
            for name, size in {"recurrent_kernel": (1, 4), "kernel": (2, 4), "bias": 4,
                               **more}.items():
                file[f"lstm_1/lstm_1/{name}:0"] = numpy.ones(size)
            file["optimizer_weights/Adam/m/lstm_1/recurrent_kernel:0"] = numpy.ones((1, 4))
        return self.path

    def test_older_layers(self):
        self.assertIn("layer lstm_1, LSTM of 1 unit", self.description(self.lstm("2.3.1")))
        self.assert_refused(self.lstm("2.2.4"), "hard gates")
        self.assert_refused(self.lstm("2.1.6-tf"), "hard gates")
        self.assert_refused(self.lstm("2.4.0", bias=8), "CuDNNLSTM")
        self.assert_refused(self.lstm("2.4.0", input_gate_peephole_weights=1), "peepholes")
