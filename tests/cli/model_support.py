"""What the tests of model files share: one step of a layer, as gammacert takes it."""
import csv
import io
import json
import struct

from support import ERROR
from test_input import ImportCase, archive, doubles, npy, safetensors


def flat(array):
    return [x for item in array for x in flat(item)] if isinstance(array, list) else [array]


def shape(array):
    return (len(array), *shape(array[0])) if isinstance(array, list) else ()


def named_arrays(arrays):
    """Nested lists under their names, in each container that needs no library to write."""
    data = {name: doubles(*flat(array)) for name, array in arrays.items()}
    return {
        "npz": archive({name: npy(data[name], shape=shape(arrays[name])) for name in arrays}),
        "safetensors": safetensors(**{name: ("F64", shape(arrays[name]), data[name])
                                      for name in arrays}),
        "JSON": json.dumps(arrays),
    }


def as_float32(value):
    return struct.unpack("f", struct.pack("f", value))[0]


class ModelCase(ImportCase):
    def step(self, path, given, state, *options):
        """The next state: h, and for an LSTM then c."""
        listed = [",".join(map(repr, vector)) for vector in (given, state)]
        done = self.gammacert("simulate", path, f"--input={listed[0]}", f"--start={listed[1]}",
                              "--horizon", 1, "--csv", "-", *options)
        if "built without" in done.stderr:
            self.skipTest("there is no simulator")
        self.assertEqual(done.returncode, 0, done.stderr)
        rows = list(csv.reader(io.StringIO(done.stdout)))[1:]
        return next([float(x) for x in row[2:]] for row in rows if float(row[1]) == 1)

    def assert_step(self, path, given, state, expected, *options, delta=1e-5):
        ours = self.step(path, given, state, *options)
        self.assertEqual(len(ours), len(expected))
        for own, theirs in zip(ours, expected):
            self.assertAlmostEqual(own, theirs, delta=delta, msg=f"{ours} is not {expected}")

    def assert_refused(self, path, reason, *options):
        done = self.gammacert("import", path, *options, expect=ERROR)
        self.assertIn(reason, done.stderr)

    def description(self, path, *options):
        return self.gammacert("import", path, *options, expect=0).stderr
