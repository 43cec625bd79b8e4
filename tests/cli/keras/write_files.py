"""Writes the files of this folder for the Keras at hand, with one step of each layer as it runs.

Run it here, under Keras 2 and under Keras 3. The files in the repository are from 2.15 and 3.15.
"""
import gzip
import json
import pathlib
import tempfile

import keras
import numpy as np
from keras import layers

EVERY_STEP = {"return_sequences": True}
ACTIVATIONS = ["relu", "sigmoid", "elu", "softplus", "softsign", "gelu", "swish", "linear"]
if not keras.__version__.startswith("2"):
    ACTIVATIONS += ["leaky_relu", "relu6", "hard_tanh"]


class LeakyCell(layers.SimpleRNNCell):
    """Its arrays are those of its parent, but its step is not."""

    def call(self, inputs, states, training=False):
        output = (super().call(inputs, states)[0] + states[0]) / 2
        return output, [output]


def build():
    """The model, and each of its cells under the name that gammacert gives it."""
    inner = keras.Sequential([keras.Input((None, 2)), layers.GRU(2, name="deep", **EVERY_STEP)],
                             name="inner")
    both = layers.Bidirectional(layers.LSTM(2, name="memory", **EVERY_STEP), name="both")
    stack = layers.RNN([layers.LSTMCell(2, name="lower"), layers.GRUCell(2, name="upper")],
                       name="stack", **EVERY_STEP)
    single = [
        layers.LSTM(2, name="hard", recurrent_activation="hard_sigmoid", **EVERY_STEP),
        layers.LSTM(3, name="standard", **EVERY_STEP),
        layers.LSTM(2, name="rectified", activation="relu", **EVERY_STEP),
        layers.GRU(3, name="before", reset_after=False, **EVERY_STEP),
        layers.GRU(3, name="after", go_backwards=True, **EVERY_STEP),
        layers.GRU(2, name="unbiased", use_bias=False, **EVERY_STEP),
        layers.SimpleRNN(3, name="plain", **EVERY_STEP),
        *(layers.SimpleRNN(2, name=name, activation=name, **EVERY_STEP)
          for name in ACTIVATIONS + ["selu"]),
        layers.RNN(layers.GRUCell(2), name="wrapped", **EVERY_STEP),
        layers.RNN(LeakyCell(2), name="custom", **EVERY_STEP),
    ]
    model = keras.Sequential([keras.Input((None, 2)), inner, both, stack, *single,
                              layers.Reshape((-1, 2, 1)), layers.ConvLSTM1D(1, 1, name="conv")])
    random = np.random.default_rng(1)
    model.set_weights([random.uniform(-1, 1, array.shape) for array in model.get_weights()])
    cells = {layer.name: layer.cell for layer in single}
    cells.update({f"stack/{cell.name}": cell for cell in stack.cell.cells})
    cells.update({f"both/{layer.name}": layer.cell
                  for layer in (both.forward_layer, both.backward_layer)})
    return model, {**cells, "inner/deep": inner.layers[-1].cell}


def one_step(cell):
    random = np.random.default_rng(2)
    given = random.integers(-24, 25, (1, cell.kernel.shape[0])).astype("float32") / 8
    states = [random.integers(-7, 8, (1, cell.units)).astype("float32") / 8
              for _ in range(2 if isinstance(cell, layers.LSTMCell) else 1)]
    _, after = cell(given, [layers.Identity()(state) for state in states])
    return [np.ravel(array).tolist() for array in (given, states, after)]


def main():
    model, cells = build()
    stem = "keras" + keras.__version__[0]
    steps = ",\n".join(f"{json.dumps(name)}: {json.dumps(one_step(cell))}"
                       for name, cell in cells.items())
    pathlib.Path(f"{stem}.json").write_text("{\n" + steps + "\n}\n")
    saves = {".keras": model.save, ".h5": model.save, ".weights.h5": model.save_weights}
    if stem == "keras2":
        saves["-weights.h5"] = model.save_weights  # in the older layout
    with tempfile.TemporaryDirectory() as scratch:
        for ending, save in saves.items():
            path = pathlib.Path(scratch, stem + ending)
            save(str(path))
            pathlib.Path(path.name + ".gz").write_bytes(gzip.compress(path.read_bytes(), mtime=0))


if __name__ == "__main__":
    main()
