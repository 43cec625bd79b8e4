#!/usr/bin/python3
"""Runs the benchmarks, and rewrites their tables in docs/performance.md."""
import argparse
import os
import re
import tempfile
from typing import Callable, Iterable

import against_checkers
import against_solvers
import checkpoints
import circle
import commands
import equilibria
import formal
import instability
import large
import margins
import options
import python_calls
from timing import COMPARED, ROOT, Row

TABLES: dict[str, Callable[[], Iterable[Row]]] = {
    "families": against_solvers.family_table,
    "search": against_solvers.search_table,
    "scaling": against_solvers.scaling_table,
    "circle": circle.circle_table,
    "instability": instability.instability_table,
    "brackets": margins.stability_table,
    "equilibria": equilibria.equilibria_table,
    "verifier": against_checkers.verifier_table,
    "formal": formal.formal_table,
    "sparse": large.sparse_table,
    "large": large.large_family_table,
    "margins": margins.large_margin_table,
    "options": options.option_table,
    "discrete-options": options.discrete_option_table,
    "features": commands.feature_table,
    "commands": commands.command_table,
    "python": python_calls.call_table,
    "formats": commands.format_table,
    "checkpoint": checkpoints.checkpoint_table,
}


def markdown(table: Iterable[Row]) -> str:
    head, *rows = table
    return "".join(f"| {' | '.join(row)} |\n" for row in (head, ["---"] * len(head), *rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=TABLES, default=list(TABLES))
    parser.add_argument("--threads", type=int, default=os.cpu_count(), help="for every program")
    parser.add_argument("--data", help="a folder with G_edgelist.txt, olm1000.mtx and cryg2500.mtx")
    parser.add_argument("--against", help="another build folder, to time side by side")
    parser.add_argument("--seed", default="1", help="of the random families")
    arguments = parser.parse_args()
    os.environ["GAMMACERT_SEED"] = arguments.seed
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = str(arguments.threads)
    if arguments.data:
        os.environ["GAMMACERT_DATA"] = os.path.abspath(arguments.data)
    if arguments.against:
        os.environ["GAMMACERT_AGAINST"] = os.path.abspath(arguments.against)
    page = ROOT / "docs" / "performance.md"
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name in arguments.only:
            table = markdown(TABLES[name]())
            print(table, flush=True)
            before, marker, after = page.read_text().partition(f"<!-- {name} -->\n")
            after = re.sub(r"\A(\n|\|.*\n)*", "", after)
            page.write_text(f"{before}{marker}\n{table}\n{after}".rstrip() + "\n")
    if arguments.against:
        print(markdown(COMPARED))


if __name__ == "__main__":
    main()
