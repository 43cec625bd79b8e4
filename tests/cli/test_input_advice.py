"""Each command that an error offers for converting a file is run, and its matrix compared."""
import bz2
import importlib
import io
import json
import lzma
import os
import pickle
import re
import shutil
import sys
import tarfile

from support import ERROR
from test_input import ImportCase, archive

W = [[0, 0.5, 0], [-2, 0, 0], [0, 3, 1.0000001192092896]]
PROGRAMS = "python3|awk|jq|octave|xz|zstd|bzip2|tar|unzip|git"
TABLE = b"0,2\n3,0\n"
# a -> b twice, b -> c, a loop at c, and d alone
EDGES = [("a", "b", 2), ("a", "b", 0.5), ("b", "c", -3), ("c", "c", 4)]
DIRECTED = [[0, 0, 0, 0], [2.5, 0, 0, 0], [0, -3, 4, 0], [0, 0, 0, 0]]
UNDIRECTED = [[0, 2.5, 0, 0], [2.5, 0, -3, 0], [0, -3, 4, 0], [0, 0, 0, 0]]


class AdviceCase(ImportCase):
    def need(self, name):
        try:
            return importlib.import_module(name)
        except ImportError:
            self.skipTest(f"{name} is absent")

    def need_program(self, name):
        if not shutil.which(name):
            self.skipTest(f"{name} is absent")

    def follow(self, content, kind, expect=0):
        """Runs the advice for the file `given`, and returns the files that it made."""
        for old in self.folder.glob("given.*"):
            old.unlink()
        if content is not None:
            self.write("given", content)
        before = set(self.folder.iterdir())
        longest = "./" * 200 + "given"  # the message must still hold the whole command
        message = self.gammacert("import", longest, expect=ERROR).stderr
        self.assertIn(kind, message)
        command = re.search(rf": (({PROGRAMS}) .*)", message)[1]
        path = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
        self.run_program("sh", "-c", command.replace("FILE", "given"),
                         env={**os.environ, "PATH": path}, expect=expect)
        return set(self.folder.iterdir()) - before

    def check(self, content, kind, matrix, *options, labels=None):
        made, = self.follow(content, kind)
        self.assertEqual(self.imported(made, "--as", "float64", *options), matrix)
        if labels:
            network = self.gammacert("import", made, *options).stdout
            self.assertEqual(re.findall(r"(?m)^label (.*)", network), list(labels))
        return made


class Packed(AdviceCase):
    def unpack(self, program, content):
        self.need_program(program)
        self.check(content, program.removeprefix("un"), [[0, 2], [3, 0]])

    def test_xz(self):
        self.unpack("xz", lzma.compress(TABLE))

    def test_bzip2(self):
        self.unpack("bzip2", bz2.compress(TABLE))

    def test_zstd(self):
        self.need_program("zstd")
        self.run_program("zstd", self.write("w", TABLE), "-o", "given", expect=0)
        self.unpack("zstd", None)

    def test_zip(self):
        self.unpack("unzip", archive({"w.csv": TABLE}, ""))

    def test_tar(self):
        with tarfile.open(self.folder / "given", "w") as file:
            file.add(self.write("w", TABLE), "w.csv")
        self.unpack("tar", None)

    def test_git_lfs(self):
        self.need_program("git-lfs")
        self.write("given", TABLE)
        self.run_program("sh", "-ec", """
            git init; git lfs install --local; git lfs track given; git add .
            git -c user.name=test -c user.email= commit -m weights
            GIT_LFS_SKIP_SMUDGE=1 git clone "file://$PWD" clone
            cd clone; git lfs install --local""", expect=0)
        self.folder /= "clone"
        self.follow(None, "Git LFS")
        self.assertEqual(self.imported("given"), [[0, 2], [3, 0]])


class Arrays(AdviceCase):
    def frame(self):
        return self.need("pandas").DataFrame(W, list("abc"), list("abc"))[list("cab")]

    def test_pickled_data_frame(self):
        self.check(pickle.dumps(self.frame()), "pickle", W, labels="abc")

    def test_pickled_arrays(self):
        numpy, sparse = self.need("numpy"), self.need("scipy.sparse")
        for value in (numpy.array(W), {"W": W, "dt": 0.1}, sparse.csr_matrix(W)):
            self.check(pickle.dumps(value), "pickle", W)

    def test_parquet(self):
        self.need("pyarrow")
        self.check(self.frame().to_parquet(), "Parquet", W, labels="abc")

    def spreadsheet(self, engine):
        self.frame().round(3).to_excel(buffer := io.BytesIO(), engine=engine)
        self.check(buffer.getvalue(), "spreadsheet", [*W[:2], [0, 3, 1]], labels="abc")

    def test_xlsx(self):
        self.spreadsheet(self.need("openpyxl").__name__)

    def test_ods(self):
        self.spreadsheet(self.need("odf").__name__)

    def test_xls(self):
        self.need("xlrd")
        xlwt = self.need("xlwt")
        book = xlwt.Workbook()
        sheet = book.add_sheet("W", cell_overwrite_ok=True)
        for k in range(9):
            sheet.write(k // 3, k % 3, W[k // 3][k % 3], xlwt.easyxf(num_format_str="0.0"))
        book.save(self.folder / "given")
        self.check(None, ".xls", W)
        sheet.row(1).set_cell_error(1, "#DIV/0!")
        book.save(self.folder / "given")
        self.gammacert("import", *self.follow(None, ".xls"), expect=ERROR)

    def test_octave(self):
        self.need_program("octave")
        self.run_program("octave", "--eval", "W = sparse([0 2; 3 0]); b = 1; save given W b")
        self.check(None, "Octave", [[0, 2], [3, 0]])

    def test_json(self):
        self.need_program("jq")
        records = [{"source": s, "weight": w, "target": t} for s, t, w in EDGES]
        records[1] = dict(reversed(records[1].items()))
        self.check(json.dumps(records), "JSON", [row[:3] for row in DIRECTED[:3]], labels="abc")


def graphml(direction, edges, key='attr.name="weight" attr.type="double">'):
    data = "".join(f'<edge source="{s}" target="{t}">' + (f'<data key="k">{w}</data>' if w else "")
                   + "</edge>" for s, t, w in edges)
    nodes = "".join(f'<node id="{name}"/>' for name in "abcd")
    return (f'<graphml xmlns="http://graphml.graphdrawing.org/xmlns"><key id="k" for="edge" {key}'
            f'</key><graph edgedefault="{direction}">{nodes}{data}</graph></graphml>')


def gml(directed, label):
    nodes = "".join(f"node [ id {k} {label.format(name)} ]\n" for k, name in enumerate("abcd"))
    edges = "".join(f"edge [ source {ord(s) - 97} target {ord(t) - 97} value {w} ]\n"
                    for s, t, w in EDGES)
    return f'Creator "a program"\nVersion 1\ngraph\n[\n{directed}\n{nodes}{edges}]\n'


class Graphs(AdviceCase):
    def need_networkx(self):
        self.need("pandas")
        return self.need("networkx")

    def test_graphml(self):
        self.need_networkx()
        self.check('<?xml version="1.0"?>\n' + graphml("directed", EDGES), "GraphML", DIRECTED,
                   labels="abcd")
        default = 'attr.name="weight" attr.type="string"><default>4</default>'
        self.check(graphml("undirected", [*EDGES[:3], ("c", "c", None)], default), "GraphML",
                   UNDIRECTED)
        self.check(graphml("directed", [("a", "d", None)]), "GraphML",
                   [[0] * 4] * 3 + [[1, 0, 0, 0]])

    def test_graphml_whose_weights_are_unclear_is_not_converted(self):
        self.need_networkx()
        for content in (graphml("directed", [*EDGES, ("a", "d", None)]),
                        graphml("directed", EDGES, 'attr.name="synapses" attr.type="double">'),
                        graphml("undirected", EDGES).replace("<edge", '<edge directed="true"', 1)):
            self.assertEqual(self.follow(content, "GraphML", expect=1), set())

    def test_gml(self):
        self.need_networkx()
        self.check(gml("directed 1", 'label "{}"'), "GML", DIRECTED, labels="abcd")
        self.check(gml("multigraph 1", ""), "GML", UNDIRECTED, labels="0123")
        self.follow(gml("", "").replace("value", "directed 1 value"), "GML", expect=1)

    def test_node_link_json(self):
        self.need_networkx()
        links = [{"source": s, "target": t, "value": w} for s, t, w in EDGES]
        nodes = [{"id": name} for name in "abcd"]
        self.check(json.dumps({"nodes": nodes, "links": links}), "JSON", DIRECTED, labels="abcd")
        self.check(json.dumps({"directed": False, "nodes": nodes, "edges": links}), "JSON",
                   UNDIRECTED)

    def test_pajek(self):
        self.need_program("awk")
        edges = "1 2 2\n1 2 0.5 c Blue\n% a comment\n2 3 -3\n3 3 4\n"
        vertices = '*Network test\n*Vertices 4\n1 "a, left" 0.1 0.2\n2 b\n4 "d"\n'
        self.check(f"{vertices}*Arcs\n{edges}*Edges\n".replace("\n", "\r\n"), "Pajek", DIRECTED,
                   labels=["a, left", "b", "3", "d"])
        self.check(f"\ufeff% title\n*vertices 4\n*arcs\n*edges\n{edges}", "Pajek", UNDIRECTED)
        self.check("*Vertices 3\n*Edges\n1 2\n*Arcslist\n3 1 2\n*Matrix\n0 0 5\n0 0\n0\n0 0 0\n",
                   "Pajek", [[0, 1, 1], [1, 0, 1], [5, 0, 0]])
        self.follow("*Vertices 2\n*Arcs\n0 1\n1 0\n", "Pajek", expect=1)

    def test_ucinet_lists(self):
        self.need("pandas")
        self.need("igraph")
        self.check("DL n=4\nformat = edgelist1\ndata:\n1 2 2\n1 2 0.5\n2 3 -3\n3 3 4\n", "UCINET",
                   DIRECTED, labels="1234")
        self.check("dl n=3\nformat = nodelist1\nlabels embedded\ndata:\na b c\nb c\n", "UCINET",
                   [[0, 0, 0], [1, 0, 0], [1, 1, 0]], labels="abc")
        self.check('DL\r\nN=2\r\nFORMAT = EDGELIST1\r\nLABELS:\r\n"a x"\r\n"b"\r\n'
                   'DATA:\r\n1 2 5\r\n', "UCINET", [[0, 0], [5, 0]], labels=["a_x", "b"])

    def test_ucinet_matrices(self):
        self.need("pandas")
        self.check("DL N=2\nDATA:\n 0 30\n 0.5 0\n", "UCINET", [[0, 0.5], [30, 0]])
        self.check("dl n=2 format=fullmatrix\nlabels embedded\ndata:\n a b\na 0 3\nb 2 0\n",
                   "UCINET", [[0, 2], [3, 0]], labels="ab")
        self.check('DL N=2\nROW LABELS:\n"a"\n"b"\nCOLUMN LABELS:\n"b"\n"a"\nDATA:\n3 0\n0 2\n',
                   "UCINET", [[0, 3], [2, 0]], labels="ba")
        self.refused("dl n=2 format=lowerhalf\ndata:\n0\n1 0\n", "export it as a full matrix")
