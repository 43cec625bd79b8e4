"""Trains a small RNN twice, watches its stability bracket, and releases the proved network.

Needs the package gammacert, PyTorch and Matplotlib. Writes rnn.pt, rnn.cert and training.png.
"""
import argparse
import dataclasses
import math
import sys

import matplotlib.pyplot as plt
import torch

import gammacert

UNITS, DELAY, LENGTH, BATCH = 12, 6, 40, 32
EVERY = 10  # steps of training between two brackets
RESERVE = 0.98  # of the proved gain, which a held network keeps


@dataclasses.dataclass
class Record:
    step: int
    loss: float
    lower: float
    upper: float


def recall_loss(model: torch.nn.ModuleDict) -> torch.Tensor:
    """The task is to repeat a random signal, DELAY steps late."""
    signal = 2 * torch.rand(LENGTH, BATCH, 1) - 1
    states, _ = model["rnn"](signal)
    return torch.nn.functional.mse_loss(model["head"](states)[DELAY:], signal[:-DELAY])


def train(steps: int, held: bool) -> tuple[torch.nn.ModuleDict, list[Record]]:
    torch.manual_seed(0)
    model = torch.nn.ModuleDict({"rnn": torch.nn.RNN(1, UNITS), "head": torch.nn.Linear(UNITS, 1)})
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
    records = []
    for step in range(steps + 1):
        optimizer.zero_grad()
        loss = recall_loss(model)
        loss.backward()
        optimizer.step()
        if step % EVERY == 0 or step == steps:
            bracket = gammacert.margin(model, of="stability", require="echo-state", precision=0.01)
            lower, upper = float(bracket.lower or 0), float(bracket.upper or math.inf)
            scale = RESERVE * lower if held and 0 < RESERVE * lower < 1 else 1
            with torch.no_grad():
                model["rnn"].weight_hh_l0 *= scale
                loss = recall_loss(model)
            records.append(Record(step, float(loss), lower / scale, upper / scale))
    return model, records


def draw(runs: dict[str, list[Record]], path: str) -> None:
    figure, (left, right) = plt.subplots(1, 2, figsize=(9, 3.2), layout="constrained")
    for name, records in runs.items():
        steps, losses, lowers, uppers = zip(*map(dataclasses.astuple, records))
        line, = left.plot(steps, lowers, label=name)
        left.plot(steps, uppers, color=line.get_color(), linestyle="dashed")
        left.fill_between(steps, lowers, uppers, alpha=0.2)
        right.semilogy(steps, losses)
    left.axhline(1, color="black", linewidth=0.8)
    left.set(xlabel="step", ylabel="factor on the recurrent weights",
             title="Stable up to the solid line, not at the dashed")
    right.set(xlabel="step", title="Loss")
    left.legend()
    figure.savefig(path, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=400)
    steps = parser.parse_args().steps
    runs = {}
    for name in "free", "held":
        model, runs[name] = train(steps, held=name == "held")
        last = runs[name][-1]
        print(f"{name}: loss {last.loss:.4f}, bracket {last.lower:.2f} to {last.upper:.2f}")
    draw(runs, "training.png")

    result = gammacert.decide(model, require="echo-state", output="rnn.cert")
    if not result:
        sys.exit(f"not released: {result.verdict.name.lower()}")
    torch.save(model.state_dict(), "rnn.pt")
    print("released rnn.pt with rnn.cert")


if __name__ == "__main__":
    main()
