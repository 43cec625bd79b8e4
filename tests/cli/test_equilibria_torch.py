"""The equilibria of GRU and LSTM cells, against PyTorch's own step and its Jacobian."""
from equilibria_support import EquilibriaCase, listed
from test_input_torch import setUpModule, torch  # noqa: F401


def step_of(cell, given):
    def step(x):
        state = torch.tensor(x).reshape(-1, 1, cell.hidden_size)
        with torch.no_grad():
            after = cell(given[None], tuple(state) if len(state) == 2 else state[0])
        return torch.cat(tuple(after)).flatten().numpy()
    return step


class Cells(EquilibriaCase):
    def check(self, kind):
        torch.manual_seed(1)
        seen = set()
        for units, size in (1, 1), (2, 8), (3, 8), (3, 12), (4, 8), (5, 8), (8, 6), (64, 1):
            cell, given = kind(3, units).double(), torch.randn(3).double()
            cell.weight_hh.data *= size
            torch.save(cell.state_dict(), self.folder / "cell.pt")
            rows = self.equilibria("cell.pt", f"--input={listed(given)}")["equilibria"]
            self.assert_true_of(step_of(cell, given), True, rows)
            seen |= {row["stability"] for row in rows}
        self.assertEqual(seen, {"stable", "unstable"})

    def test_gru(self):
        self.check(torch.nn.GRUCell)

    def test_lstm(self):
        self.check(torch.nn.LSTMCell)
