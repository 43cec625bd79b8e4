"""Dependencies run one way: no files call each other in a circle."""
import graphlib
import re
import unittest

from support import BUILD, ROOT, Case

FOLDERS = ("certify", "formats", "solvers", "verify")


class Layout(Case):
    def test_no_circle_of_calls_between_files(self):
        sources = {}
        for folder in FOLDERS:
            for path in (BUILD / folder).glob("**/CMakeFiles/**/*.c.o"):
                source = re.sub(r"CMakeFiles/[^/]*/|\.o$", "", str(path.relative_to(BUILD)))
                if (ROOT / source).exists():  # an earlier build may have left others
                    sources[str(path)] = source
        defined_in, used = {}, {source: set() for source in sources.values()}
        listed = self.run_program("nm", "-AgP", *sources, expect=0).stdout
        for path, symbol, kind in re.findall(r"^(.*): ((?:gc|gammacert)_\w+) (.)", listed, re.M):
            if kind == "U":
                used[sources[path]].add(symbol)
            elif kind == "T" or not symbol.startswith(("gc_claim_", "gc_stability")):
                # A record of a claim is named only by the list of claims, which is data.
                defined_in[symbol] = sources[path]
        calls = {source: {defined_in[symbol] for symbol in symbols if symbol in defined_in}
                 for source, symbols in used.items()}
        self.assertIn("certify/search/stages.c", calls["certify/search/prove.c"])
        try:
            graphlib.TopologicalSorter(calls).prepare()
        except graphlib.CycleError as error:
            self.fail(" calls ".join(reversed(error.args[1])))


if __name__ == "__main__":
    unittest.main()
