"""Writes small models into FOLDER/torch for fuzz_checkpoint, and FOLDER/json for fuzz_read."""
import argparse
import importlib
import io
import json
import pathlib
import sys
import zipfile

torch = importlib.import_module("torch")


def contents() -> list[object]:
    """Each storage of the first ones has the 48 bytes that the target supplies for an archive."""
    flat = torch.arange(12.0)
    grid = flat.view(3, 4)
    gru = {"weight_hh_l0": flat[:3].view(3, 1), "weight_ih_l0": grid[:, ::2],
           "bias_ih_l0": flat[3:6], "bias_hh_l0": grid[:, 1]}
    return [
        grid[:, 1:].t(), torch.nn.Parameter(grid[None, :2, :2]), {"model": gru, "epoch": 3},
        {"A": grid[:2, :2], "B": [1.0, 2], "C": flat[:2], "D": 0.5},
        {"args": argparse.Namespace(a={1}, b=b"x"), "log": [[1, 2], (None, 2 ** 70)], 1: grid},
        torch.nn.LSTMCell(1, 1).half().state_dict(),
        torch.nn.utils.weight_norm(torch.nn.RNN(1, 2), "weight_hh_l0").state_dict(),
    ]


def main() -> None:
    folder = pathlib.Path(sys.argv[1])
    for kind in "torch", "json":
        (folder / kind).mkdir(parents=True, exist_ok=True)
    for k, content in enumerate(contents()):
        for protocol in 2, 4:
            torch.save(content, folder / "torch" / f"legacy{k}-{protocol}",
                       pickle_protocol=protocol,
                       _use_new_zipfile_serialization=False)
            torch.save(content, archive := io.BytesIO(), pickle_protocol=protocol)
            pickle = zipfile.ZipFile(archive).read("archive/data.pkl")
            (folder / "torch" / f"pickle{k}-{protocol}").write_bytes(pickle)
    keras = {"g/gru_cell/recurrent_kernel:0": [[1, 2, 3]], "g/gru_cell/kernel:0": [[1, 2, 3]],
             "g/gru_cell/bias:0": [[1, 2, 3]] * 2}
    for k, content in enumerate([*contents()[2:4], *contents()[5:], keras]):
        text = json.dumps(content, default=lambda tensor: tensor.tolist())
        for options in b"\x0b", b"\x0c":  # a layer, and a system
            (folder / "json" / f"{k}-{options[0]}").write_bytes(b"\0" + options + text.encode())


if __name__ == "__main__":
    main()
