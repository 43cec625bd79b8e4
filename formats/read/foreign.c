/*
 * Files of kinds that are not read, each with the command that converts it. The tests take each
 * command from its message and run it. A message must leave room for the file's name in a reason.
 */
#include "formats/read/foreign.h"

#include <string.h>

#define PYTHON(program) "python3 -c \"" program "\""

/* Parallel edges add up. An edge with a direction of its own, or no weight, stops the command. */
#define GRAPH_TABLE(modules, graph)                                                                \
    "convert it (set w if the weights are not called weight or value): " PYTHON(                   \
        "import " modules "; " graph "; E = [d for *_, d in G.edges(data=True)]; "                 \
        "assert {d.pop('directed', None) for d in E} <= {None, G.is_directed()}; "                 \
        "[d.setdefault(*p) for d in E for p in G.graph.get('edge_default', {}).items()]; "         \
        "K = {k for d in E for k in d} - {'id', 'label', 'graphics'}; "                            \
        "w = max(K & {'weight', 'value'}, default='weight') if K else None; "                      \
        "[d.update({w: float(d[w])}) for d in E if w]; "                                           \
        "nx.to_pandas_adjacency(G, weight=w).T.to_csv('FILE.csv')")

static const char pickle[] =
    "a Python pickle, which is never unpickled. If you trust it, convert it (a DataFrame becomes "
    "FILE.csv): " PYTHON(
        "import numpy, pickle; x = pickle.load(open('FILE', 'rb')); "
        "x = x.toarray() if hasattr(x, 'toarray') else x; "
        "x.to_csv('FILE.csv') if hasattr(x, 'to_csv') "
        "else numpy.savez('FILE.npz', **(x if isinstance(x, dict) else {'W': x}))");

/* In awk, since the graph libraries give one direction to a file with both arcs and edges. */
static const char pajek[] =
    "a Pajek network; convert it: awk -v CONVFMT=%.17g -v 'Q=\"' '"
    "function add(i,j,w) {i+=0; j+=0; if (i<1||j<1||i>n||j>n) {n=-1; exit 1} "
    "if ((j,i) in W) w+=W[j,i]; W[j,i]=w} "
    "{sub(/\\r/,\"\")} $1~/%/||!NF {next} "
    "$1~/\\*/ {s=tolower($1); r=0; if (!n&&s~/vert/) {n=$2; s=\"v\"}; next} "
    "s==\"v\" {L[$1]=split($0,q,Q)>2?q[2]:$2} "
    "s~/matrix/ {for (k=1;k<=NF;k++) {add(int(r/n)+1,r%n+1,$k); r++}} "
    "s~/arcs|edges/ {l=s~/list/; for (k=2;k<=(l?NF:2);k++) "
    "{w=l||NF<3?1:$3; add($1,$k,w); if (s~/edges/&&$1!=$k) add($k,$1,w)}} "
    "END {for (i=0;i<=n;i++) for (j=0;j<=n;j++) printf \"%s%s\", "
    "i*j?((i,j) in W?W[i,j]:0):i+j?Q (L[i+j]==\"\"?i+j:L[i+j]) Q:\"\", j<n?\",\":\"\\n\"}' "
    "FILE > FILE.csv";

static bool refuse(struct gc_reason *why, const char *kind)
{
    return gc_fail(why, "this is %s", kind);
}

bool gc_check_not_foreign(struct gc_bytes bytes, struct gc_reason *why)
{
    static const char *const kinds[][2] = {
        {"\3757zXZ", "compressed with xz; unpack it: xz -dc FILE > FILE.out"},
        {"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it: zstd -dc FILE > FILE.out"},
        {"\xd0\xcf\x11\xe0",
         "an .xls spreadsheet; convert its first sheet: " PYTHON(
             "import csv, xlrd; csv.writer(open('FILE.csv', 'w')).writerows("
             "['NaN' if c.ctype == xlrd.XL_CELL_ERROR else c.value for c in row] "
             "for row in xlrd.open_workbook('FILE').sheet_by_index(0).get_rows())")},
        {"PAR1\x15", "Parquet; convert it: " PYTHON(
                         "import pandas; pandas.read_parquet('FILE').to_csv('FILE.csv')")},
        {"MATLAB 5.0 MAT", "a truncated or corrupt MAT file"},
        {"MATLAB 7.3 MAT", "a truncated or corrupt MAT file"},
        {"%PDF-", "a PDF; paste the matrix into a text file"},
        {"version https://git-lfs", "a Git LFS pointer; fetch the data: git lfs pull"},
        {"\x80\x02", pickle},
        {"\x80\x03", pickle},
        {"\x80\x04", pickle},
        {"\x80\x05", pickle},
    };
    if (bytes.length > 9 && memcmp(bytes.at, "BZh", 3) == 0 &&
        memcmp(bytes.at + 4, "1AY&SY", 6) == 0)
        return refuse(why, "compressed with bzip2; unpack it: bzip2 -dc FILE > FILE.out");
    if (bytes.length > 262 && memcmp(bytes.at + 257, "ustar", 5) == 0 && !bytes.at[99])
        return refuse(why, "a tar archive; unpack it: tar xkf FILE");
    for (size_t k = 0; k < GC_COUNT(kinds); k++) {
        if (strncmp(bytes.at, kinds[k][0], strlen(kinds[k][0])) == 0)
            return refuse(why, kinds[k][1]);
    }
    return true;
}

bool gc_check_not_foreign_member(const char *name, struct gc_reason *why)
{
    if (strncmp(name, "xl/", 3) == 0 || strcmp(name, "content.xml") == 0)
        return refuse(why, "a spreadsheet (.xlsx or .ods); convert its first sheet: " PYTHON(
                               "import pandas; pandas.read_excel('FILE', header=None, "
                               "dtype=object, keep_default_na=False)"
                               ".to_csv('FILE.csv', header=False, index=False)"));
    return true;
}

static const char *skip_space(const char *at)
{
    return at + strspn(at, " \t\n");
}

/* What follows the word and any space, if the text starts with it in either case; else NULL. */
static const char *after(const char *at, const char *word)
{
    return strncasecmp(at, word, strlen(word)) == 0 ? skip_space(at + strlen(word)) : NULL;
}

/* The first line that is no comment, and none of the credits with which GML may open. */
static const char *first_statement(const char *at)
{
    at = skip_space(at);
    while (*at == '#' || *at == '%' || after(at, "Creator \"") || after(at, "Creator\t\"") ||
           after(at, "Version ") || after(at, "Version\t"))
        at = skip_space(at + strcspn(at, "\n"));
    return at;
}

static const char *json_kind(const char *text)
{
    const char *start = skip_space(text), *object = start + strspn(start, " \t\n[");
    if ((after(start, "//") || after(start, "/*") || after(start, "```")) && strstr(start, "\n{"))
        return "JSON after a comment or a code fence; keep only what its braces enclose";
    if (*object != '{' || *skip_space(object + 1) != '"')
        return NULL;
    if (*start == '[')
        return "a JSON list of records; convert it: "
               "jq -r '(map(keys_unsorted) | max_by(length)) as $k | $k, (.[] | [.[$k[]]]) | @csv' "
               "FILE > FILE.csv";
    if (strstr(text, "\"nodes\"") && strstr(text, "\"source\""))
        return "a graph in JSON; " GRAPH_TABLE(
            "json, networkx as nx",
            "J = json.load(open('FILE')); L = J.get('links', J.get('edges')); "
            "G = nx.node_link_graph({**J, 'links': L, 'edges': L}, directed=True)");
    return NULL;
}

static const char *ucinet_kind(const char *text)
{
    const char *rest = after(text, "DL"), *data = rest ? strcasestr(text, "data:") : NULL;
    if (!data || !strchr(" \t\n,", text[2]))
        return NULL;
    char header[4096];
    snprintf(header, sizeof header, "%.*s", (int)(data - text), text);
    if (strcasestr(header, "edgelist1") || strcasestr(header, "nodelist1"))
        return "a UCINET DL list; convert it: " PYTHON(
            "import igraph, pandas, re, tempfile; f = tempfile.NamedTemporaryFile('w'); "
            "T = re.sub(r'\\x22(.*?)\\x22', lambda m: m[1].replace(' ', '_'), "
            "open('FILE').read()); "
            "print('DL', T.strip()[2:].strip(), file=f, flush=True); G = "
            "igraph.Graph.Read_DL(f.name); "
            "L = G.vs['name'] if G.is_named() else range(1, G.vcount() + 1); "
            "W = G.get_adjacency_sparse('weight' if G.is_weighted() else None); "
            "pandas.DataFrame(W.T.toarray(), L, L).to_csv('FILE.csv')");
    if (strcasestr(header, "absent") ||
        (strcasestr(header, "format") && !strcasestr(header, "fullmatrix")))
        return "a UCINET DL file in a layout that needs UCINET; export it as a full matrix";
    return "a UCINET DL matrix; convert it: " PYTHON(
        "import io, pandas, re, shlex; "
        "head, data = re.split('(?i)data:', open('FILE').read().replace(',', ' ')); "
        "embedded = 'embedded' in head.lower(); "
        "W = pandas.read_csv(io.StringIO(data), sep=r'\\s+', dtype=str, "
        "header=0 if embedded else None); "
        "L = [shlex.split(s)[:len(W)] for s in re.split('(?i)labels:', head)[1:] if not embedded]; "
        "W.index, W.columns = (2 * L + W.axes)[:2]; W.T.to_csv('FILE.csv')");
}

static const char *text_kind(const char *text)
{
    const char *start = first_statement(text), *graph = after(start, "graph");
    if (*start == '<' && strstr(start, "<graphml"))
        return "GraphML; " GRAPH_TABLE("networkx as nx", "G = nx.read_graphml('FILE')");
    if (after(start, "<?xml"))
        return "XML, but not GraphML; export the network as GraphML or CSV";
    if (graph && *graph == '[')
        return "GML; " GRAPH_TABLE(
            "networkx as nx, re",
            "T = re.sub(r'(?m)^\\s*graph\\s*\\[', 'graph [ multigraph 1 ', open('FILE').read(), "
            "1); "
            "G = nx.parse_gml(T, 'label' if re.search(r'id\\s+\\S+\\s+label', T) else 'id')");
    if (after(start, "*vertices") || (after(start, "*network") && strcasestr(start, "*vertices")))
        return pajek;
    const char *type = *text == '#' ? memmem(text, strnlen(text, 400), "\n# type: ", 9) : NULL;
    if (type && strstr(text, "# name: ") &&
        (strstr(type, "\n# name: ") || memmem(type, strnlen(type, 24), "sparse", 6)))
        return "Octave's text format, with a sparse matrix or several variables; convert it: "
               "octave --eval \"x = load('FILE'); save('-v7', 'FILE.mat', '-struct', 'x')\"";
    const char *kind = json_kind(text);
    return kind ? kind : ucinet_kind(start);
}

bool gc_check_not_foreign_text(const char *text, struct gc_reason *why)
{
    const char *kind = text_kind(text);
    return !kind || refuse(why, kind);
}
