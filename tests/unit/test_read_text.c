/* Text files: each is read as the right matrix, or refused for the right reason. */
#include "formats/read.h"
#include "formats/write/number.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

/* The result is like "a: 1 2 | b: 3 4", or "!" and a part of the reason. */
struct example {
    const char *text, *result;
    struct gc_read_options options;
};

static char path[] = "/tmp/gammacert-test-XXXXXX";

static void write_file(const char *text)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

static void print_number(FILE *out, const struct gc_number *x, bool first)
{
    struct gc_number_text text;
    gc_number_format(&text, x);
    fprintf(out, "%s%s", first ? "" : " ", text.text);
}

static void print_matrix(FILE *out, const struct example *example)
{
    struct gc_array array;
    struct gc_reason why;
    write_file(example->text);
    if (!gc_read_matrix(&array, path, &example->options, &why))
        fprintf(out, "!%s", why.text);
    for (size_t i = 0; i < array.matrix.rows; i++) {
        fprintf(out, "%s%s%s", i ? " | " : "", array.labels ? array.labels[i] : "",
                array.labels ? ": " : "");
        for (size_t j = 0; j < array.matrix.columns; j++)
            print_number(out, gc_matrix_entry(&array.matrix, i, j), j == 0);
    }
    gc_array_clear(&array);
}

/* For the neurons a, b and c. A text without a line end is the argument itself. */
static void print_vector(FILE *out, const struct example *example)
{
    char *const labels[] = {"a", "b", "c"};
    struct gc_vector v = {0};
    struct gc_reason why;
    write_file(example->text);
    if (!gc_read_vector(&v, strchr(example->text, '\n') ? path : example->text, 3, labels,
                        &example->options, &why))
        fprintf(out, "!%s", why.text);
    for (size_t i = 0; i < v.n; i++)
        print_number(out, &v.at[i], i == 0);
    gc_vector_clear(&v);
}

static void check(const struct example *examples, void (*print)(FILE *, const struct example *))
{
    size_t wrong = 0;
    for (const struct example *example = examples; example->text; example++) {
        char got[2048] = "";
        FILE *out = fmemopen(got, sizeof got, "w");
        print(out, example);
        fclose(out);
        const char *wanted = example->result;
        if (*wanted == '!' ? *got != '!' || !strstr(got, wanted + 1) : strcmp(got, wanted) != 0) {
            print_error("%s\n  gave %s\n  not  %s\n", example->text, got, wanted);
            wrong++;
        }
    }
    assert_int_equal(wrong, 0);
}

#define PLAIN "1 2 | 3 4"
#define NAMED "a: 1 2 | b: 3 4"
#define COUNTED "0: 5 6 | 1: 7 8"
#define CYCLE "a: 0 0 3 | b: 1 0 0 | c: 0 2 0"
#define UNIT_CYCLE "a: 0 0 1 | b: 1 0 0 | c: 0 1 0"

static const struct example separators[] = {
    {"1,2\n3,4", PLAIN},
    {"1;2\r\n3;4\r\n", PLAIN},
    {"1\t2\r3\t4\r", PLAIN},
    {"  1   2\n\t3 \t4  \n", PLAIN},
    {"1, 2,\n3, 4,\n", PLAIN},
    {"1,\t2\n3,\t4", PLAIN},
    {"1 2;\n3 4;", PLAIN},
    {"1 2; 3 4", PLAIN},
    {"1,2;3,4\n", PLAIN},
    {"\t1\t2\n3\t\t1\n2\t3\t", "!blank"},
    {"2026-03-01\n1,2\n3,4", PLAIN},
    {"\xef\xbb\xbf\"1\",\"2\"\n\n,\n\"3\",\"4\"\n\x1a", PLAIN},
    {"sep=;\n1;2\n3;4", PLAIN},
    {"Weights, run 3, final\n\n1 2\n3 4", PLAIN},
    {"# made by hand\n1 2 # first\n% more\n3 4\n// end", PLAIN},
    {",,\nTitle,,\n,1,2\n,3,4\n,,\n", PLAIN},
    {"W =\n\n   1   2\n   3   4\n", PLAIN},
    {"```csv\n1,2\n3,4\n```", PLAIN},
    {"|   | a | b |\n|---|---|---|\n| a | 1 | 2 |\n| b | 3 | 4 |\n", NAMED},
    {"1\u00a02\n3\u00a04", PLAIN},
    {"caf\xe9\n1,2\n3,4", "!--encoding"},
    {"caf\xe9\n1,2\n3,4", PLAIN, {.encoding = "latin1"}},
    {"1", "!unknown", {.encoding = "nonesuch"}},
    {"1,\"2\n3,4", "!line 1: a quotation mark"},
    {"", "!empty"},
    {"# nothing\n\n", "!empty"},
    {"1", "!does not know", {"nonesuch"}},
    {"1", "!contradicts", {"table,edges"}},
    {"1", "!single matrix", {.key = "W"}},
    {0}};

static const struct example numbers[] = {
    {"0.10000000000000000001", "0.10000000000000000001"},
    {"1/3 \u22122\n1.5D+1 0x1p-1", "1/3 -2 | 15 0.5"},
    {"1,5;2\n3;4,25", "1.5 2 | 3 4.25"},
    {"1,5 2\n3,0 4,25", "1.5 2 | 3 4.25"},
    {"1,5 2\n3 4", "1.5 2 | 3 4"},
    {"\"1,5\",2\n3,4", "1.5 2 | 3 4"},
    {"1,234;0,5\n1;1", "1.234 0.5 | 1 1"},
    {"\"1,234\",2\n3,4", "!ambiguous"},
    {"1.234;2\n3;4", "!ambiguous"},
    {"1.234;0.5\n3;4", "1.234 0.5 | 3 4"},
    {"1.234;0,5\n3;4", "!mixed"},
    {"1.234;0,5\n3;4", "1234 0.5 | 3 4", {"decimal-comma"}},
    {"\"1,234.5\",2\n3,4", "!thousands"},
    {"\"1,234.5\",2\n3,4", "1234.5 2 | 3 4", {"decimal-point"}},
    {"1,5;2\n3;4", "!decimal mark", {"decimal-point"}},
    {"1,5,2,5\n3,5,4,5", "!Decimal commas"},
    {"1,5", "!not square"},
    {"1,2\nnan,4", "!line 2, column 1: 'nan' is NaN"},
    {"-Inf,2\n3,4", "!is infinite"},
    {"1,x\n2,3", "!line 1, column 2"},
    {"1,2\n3,x", "!line 2, column 2"},
    {"1,,3\n4,5,6\n7,8,9", "!line 1, column 2: the cell is blank"},
    {"1.0e+03 *\n1.0 2.0\n3.0 4.0", "!scale factor"},
    {"0.1", "0xcccccdp-27", {.as = "float32"}},
    {"-0.1", "-0xccccccccccccdp-55", {.as = "float64"}},
    {"16777217 16777219\n16777217.0000000000000000000001 1e-46",
     "16777216 16777220 | 16777218 0",
     {.as = "float32"}},
    {"1e-45", "0x1p-149", {.as = "float32"}},
    {"1e39", "!too large", {.as = "float32"}},
    {0}};

static const struct example plain_tables[] = {
    {"5", "5"},
    {"0", "0"},
    {"0 2\n2 0", "0 2 | 2 0"},
    {"0,1\n1,0", "0 1 | 1 0"},
    {"0,1,0\n0,0,1\n1,0,0", "0 1 0 | 0 0 1 | 1 0 0"},
    {"1,2,3\n4,5,6\n7,8,9", "1 2 3 | 4 5 6 | 7 8 9"},
    {"2 1 1\n1 2 1\n1 1 2", "2 1 1 | 1 2 1 | 1 1 2"},
    {"0 1 2\n1 0 3\n2 3 0", "0 1 2 | 1 0 3 | 2 3 0"},
    {"1 2 0.5\n2 3 0.5\n3 1 0.5", "!--format table or --format edges"},
    {"1 2 5\n2 3 4\n3 1 7", "!ambiguous"},
    {"1 2 5\n2 3 4\n3 1 7", "1 2 5 | 2 3 4 | 3 1 7", {"table"}},
    {"1 2 5\n2 3 4\n3 1 7", "1: 0 0 7 | 2: 5 0 0 | 3: 0 4 0", {"edges"}},
    {"1,2,3\n4,5,6", "!2 x 3, not square"},
    {"1,2\n3,4\n5,6", "!3 x 2, not square"},
    {"0,1,2\n1,0,3", "!not square"},
    {"0.5,1\n1,2\n3,4\n5,6", "!not square"},
    {"1,2,0,1\n2,3,1,1\n3,1,0,1", "!not square"},
    {"a,b,c\n0,1,1\n1,0,1", "!not square"},
    {"1,2\n3", "!line 2 has 1 cell"},
    {"1,2\n3,4,5", "!ragged"},
    {"1,2\n3,4,5\n6,7,8", "!ragged"},
    {"1,2,3\n4,5,6\n7,8", "!line 3"},
    {",1\n2,3", "!line 1"},
    {"x,1\n2,3", "!line 1"},
    {",1,2\n3,4,5\n6,7,8", "!line 1"},
    {",0\n0,1", "0: 1"},
    {"1,2\n3,4", "1 3 | 2 4", {.transpose = true}},
    {"1,2\n3,4", "!both sides", {.undirected = true}},
    {0}};

static const struct example labelled_tables[] = {
    {"a,b\n1,2\n3,4", NAMED},
    {"     [,1] [,2]\n[1,]  1  2\n[2,]  3  4", "[1,]: 1 2 | [2,]: 3 4"},
    {"# name: W\n# type: matrix\n 1 2\n 3 4", PLAIN},
    {"a,1,2\nb,3,4", NAMED},
    {",a,b\na,1,2\nb,3,4", NAMED},
    {"from\\to,a,b\na,1,2\nb,3,4", NAMED},
    {"#,b,a\na,2,1\nb,4,3", NAMED},
    {"\"a\" \"b\"\n\"a\" 1 2\n\"b\" 3 4", NAMED},
    {"   b  a\nid\na  2  1\nb  4  3", NAMED},
    {"Title\n\n,b,a\na,2,1\nb,4,3", NAMED},
    {",V1,V2\na,1,2\nb,3,4", NAMED},
    {",a,b\n0,1,2\n1,3,4", NAMED},
    {"id,a,b\n0,1,2\n1,3,4", NAMED},
    {",0,1\na,1,2\nb,3,4", NAMED},
    {"# x,b,a\na,2,1\nb,4,3", NAMED},
    {"n,a,b\n-,-,-\na,1,2\nb,3,4", NAMED},
    {",0,1\n0,5,6\n1,7,8", COUNTED},
    {"0,1\n5,6\n7,8", COUNTED},
    {"   0  1\n0  5  6\n1  7  8", COUNTED},
    {"id,1,0\n0,6,5\n1,8,7", COUNTED},
    {",20,10\n10,2,1\n20,4,3", "10: 1 2 | 20: 3 4"},
    {",20,10\nx,2,1\ny,4,3", "!by-position"},
    {"0,1,0,0\n1,0,2,0\n2,0,0,3", "0: 1 0 0 | 1: 0 2 0 | 2: 0 0 3"},
    {",source,target\nsource,1,2\ntarget,3,4", "source: 1 2 | target: 3 4"},
    {",\"x\ty\",b\n\"x\ty\",1,2\nb,3,4", "x\\x09y: 1 2 | b: 3 4"},
    {",b,c\na,1,2\nb,3,4", "!no row has the column label 'c'"},
    {",B,A\na,1,2\nb,3,4", "!by-position"},
    {",b,c\na,1,2\nb,3,4", NAMED, {"by-position"}},
    {",a,a\na,1,2\nb,3,4", "!duplicate"},
    {"a,1,2\na,3,4", "!line 2: the label 'a'"},
    {",a,b\na,1,2", "!not square"},
    {"x,a,b\na,1,2\nb,3,4\nTotal,4,6", "!not square"},
    {"7,9\n1,2\n3,4", "!--format header"},
    {"7,9\n1,2\n3,4", "7: 1 2 | 9: 3 4", {"header"}},
    {"7,1,2\n9,3,4", "7: 1 2 | 9: 3 4", {"labels"}},
    {"0,1,2,3\n1,5,0,0\n2,0,6,0\n3,0,0,7", "!--format header,labels"},
    {"0,1,2,3\n1,5,0,0\n2,0,6,0\n3,0,0,7", "1: 5 0 0 | 2: 0 6 0 | 3: 0 0 7", {"header,labels"}},
    {"0,1,2,3\n1,5,0,0\n2,0,6,0\n3,0,0,7", "0 1 2 3 | 1 5 0 0 | 2 0 6 0 | 3 0 0 7", {"no-header"}},
    {"0,1,2\n1,2,5\n2,0,6\n2,1,7", "!--format table or --format edges"},
    {"neuron,a,b", "!ambiguous"},
    {0}};

static const struct example edge_lists[] = {
    {"a,b,1\nb,c,2\nc,a,3", CYCLE},
    {"Source;Target;Weight\na;b;1\nb;c;2\nc;a;3", CYCLE},
    {"weight,post,pre\n1,b,a\n2,c,b\n3,a,c", CYCLE},
    {"# to from w\nb a 1\nc b 2\na c 3", CYCLE},
    {",0,1,2\n0,a,b,1\n1,b,c,2\n2,c,a,3", CYCLE},
    {"0,1,2\na,b,1\nb,c,2\nc,a,3", CYCLE},
    {",from,to,n\n0,a,b,1\n1,b,c,2\n2,c,a,3", CYCLE},
    {"\"from\" \"to\" \"n\"\n\"1\" \"a\" \"b\" 1\n\"2\" \"b\" \"c\" 2\n\"3\" \"c\" \"a\" 3", CYCLE},
    {"Title\nu,v,n,note\na,b,1,\nb,c,2,\nc,a,3,", CYCLE},
    {"target,source,n,note\nb,a,1\nc,b,2,odd\na,c,3", CYCLE},
    {"to,from,weight\n-,-,nS\nb,a,1\nc,b,2\na,c,3", CYCLE},
    {"pre_type,pre_id,post_type,post_id,syn\nE,a,I,b,1\nI,b,E,c,2\nE,c,E,a,3", CYCLE},
    {"from,to,delay,weight\na,b,9,1\nb,c,9,2\nc,a,9,3", CYCLE},
    {"a,b,0.5\nb,c,2\nc,a,3\na,b,1/2\na,c,1\na,c,-1", CYCLE},
    {",,0\na,b,1\nb,c,2\nc,a,3", CYCLE},
    {"a b\nb c\nc a", UNIT_CYCLE},
    {"from,to\na,b\nb,c\nc,a", UNIT_CYCLE},
    {"Edge list\nfrom to\na b\nb c\nc a", UNIT_CYCLE},
    {"node1,node2\na,b\nb,c\nc,a", UNIT_CYCLE},
    {"x,y\na,b\nb,c\nc,a", "!--format header"},
    {"x,y\na,b\nb,c\nc,a", UNIT_CYCLE, {"header"}},
    {"x,y", "x: 0 0 | y: 1 0", {"no-header"}},
    {"pre1,post1,2\npre1,post2,3", "pre1: 0 0 0 | post1: 2 0 0 | post2: 3 0 0"},
    {"pre1,post1\npre1,post2", "pre1: 0 0 0 | post1: 1 0 0 | post2: 1 0 0"},
    {"from,to,weight\n1,2,5\n2,3,4\n3,1,7", "1: 0 0 7 | 2: 5 0 0 | 3: 0 4 0"},
    {"row,col,value\n1,2,5", "1: 0 5 | 2: 0 0"},
    {"10 9 1\n9 10 2\n9.0 9 3\n1.0e1 10 4", "9: 3 1 | 10: 2 4"},
    {"from,to\n720575940621039146,720575940621039145",
     "720575940621039145: 0 1 | 720575940621039146: 0 0"},
    {"a,b,2\na,a,1", "a: 1 2 | b: 2 0", {.undirected = true}},
    {"from,to,n,m\na,b,1,7", "!--columns"},
    {"from,to,delay\na,b,1", "!--columns"},
    {"from,to,n,m\na,b,1,7", "b: 0 0 | a: 7 0", {.columns = "TO,1,m"}},
    {"from,to,n,m\na,b,1,7", "a: 0 0 | b: 1 0", {.columns = "1,2"}},
    {"from,to\na,b", "!no column is called 'w'", {.columns = "from,to,w"}},
    {"from,to,weight\na,b,1,5\nb,a,2,5", "!line 2 has 4 cells"},
    {"from,to,weight\nx,y,\na,b,1", "!line 2, column 3"},
    {"from,to,weight\nx,y,much\na,b,1\nb,a,1", "!line 2, column 3"},
    {"a,b\nb,c,2\nc,a,3", "!line 1"},
    {"x,y,\nb,c,2\nc,a,3", "!line 1"},
    {"a,b,1\nb,c\nc,a,3", "!line 2"},
    {"a,b,1\nb,c,2\nc,a", "!line 3"},
    {"a,b,1\nb,c,2\n,a,3", "!no source"},
    {"a -> b\na -> c", "!--columns 1,3"},
    {"a pp b\nb pp a", "!--columns 1,3"},
    {"a -> b\nb -> c\nc -> a", UNIT_CYCLE, {.columns = "1,3"}},
    {"a,b,gap\nb,c,gap\nc,a,gap", UNIT_CYCLE},
    {"1 2\n2 3\n3 1", "1: 0 0 1 | 2: 1 0 0 | 3: 0 1 0"},
    {"2 2\n1 2\n3 4", "!the size"},
    {"3 4\n1 2\n2 3\n3 1\n1 3", "!the size"},
    {"(1,2) 0.5\n(2,1) 0.25\n(2,2) 1", "!not square"},
    {"# name: W\n# type: sparse matrix\n1 2 5", "!Octave"},
    {"from,to,strength\na,b,high", "!'high'"},
    {"a,b,5%\nb,a,7%", "!'5%'"},
    {"from,to\nAVA,RIM\nRIM,ava", "!--format exact-names"},
    {"from,to\nn\u00e9,x\nx,ne\u0301", "!--format exact-names"},
    {"from,to\nab,AB", "ab: 0 0 | AB: 1 0", {"exact-names"}},
    {"3 3 4\n1 2 1\n2 3 1\n3 1 1\n1 1 1", "!banner"},
    {"from,to,weight\n", "!empty"},
    {"pre,post\n0.5,1\n2,0.25", "!--format table"},
    {"pre,post\n1,2\n3,4", "pre: 1 2 | post: 3 4", {"table"}},
    {"from,to\n7.20576E+17,7.20577E+17", "!floating-point"},
    {"a b {'weight': 1, 'c': 'red'}\nb c {'weight': 2}\nc a {'c': 5, 'weight': 3}", CYCLE},
    {"0 1 {}\n1 0 {}", "0: 0 1 | 1: 1 0"},
    {"0 1 {'weight': 2}\n1 0 {}", "!line 1"},
    {"0 1 {'w': 2}\n1 0 {'w': 3}", "!line 1"},
    {"level_0,level_1,0\na,b,1\nb,c,2\nc,a,3", CYCLE},
    {"  from to weight\n0 a b 1\n1 b c 2\n2 c a 3", CYCLE},
    {"-1 -2 1.0\n-2 5 0.5\n5 -1 0.25", "!ambiguous"},
    {"u,v,w\n1,2,5\n2,3,4\n3,1,7", "!--format table or --format edges"},
    {"u,v,weight,delay\n1,2,5,1\n2,3,5,1\n3,4,5,1\n4,1,5,1", "!ambiguous"},
    {"(2, 1) -> 5\n(1, 2) -> 7", "!half of a bracket"},
    {"from,to\na,#b\n#b,a", "!like a comment"},
    {0}};

static const struct example titles[] = {
    {"Run 3\n1 2\n3 4", PLAIN},
    {"Weights, 2 x 2\nn = 2\nlr=1e-3\n1,2\n3,4", PLAIN},
    {"A 10 x 10 grid\n1,2\n3,4", PLAIN},
    {"seed,42\n\n,a,b\na,1,2\nb,3,4", NAMED},
    {"x9,x10\n1,2\n3,4", "x9: 1 2 | x10: 3 4"},
    {"factor 1,factor 2\n1,2\n3,4", "factor 1: 1 2 | factor 2: 3 4"},
    {"# W = 10 x\n1 2\n3 4", PLAIN},
    {"W = 10 x\n1 2\n3 4", "!line 1: 'W = 10 x' may be a scale factor"},
    {"W =\n\n  1.0e+03 *\n\n1 2\n3 4", "!line 3"},
    {"W = -\n1 2\n3 4", "!scale factor"},
    {"W = g *\n1 2\n3 4", "!scale factor"},
    {"W = I +\n1,2\n3,4", "!scale factor"},
    {"All values x 5\n1,2\n3,4", "!scale factor"},
    {"1e-3,a,b\na,1,2\nb,3,4", "!scale factor"},
    {"1000\nfrom to weight\na b 1", "!line 1 is ambiguous"},
    {"W = 1/3\n1 2\n3 4", "!scale factor"},
    {"\u00d710\u207b\u00b3,a,b\na,1,2\nb,3,4", "!scale factor"},
    {"scale,100\n,a,b\na,1,2\nb,3,4", "!scale factor"},
    {"from,to,weight (x1000)\na,b,1", "!scale factor"},
    {"W = 10 x\n[1 2; 3 4]", "!scale factor"},
    {"scale: 10\n%%MatrixMarket matrix array real general\n1 1\n1", "!scale factor"},
    {",b,a\nsome,more,of,a title\na,2,1\nb,4,3", "!line 2 is neither"},
    {"d,1\na,1,2,0\nb,3,4,0\nc,0,0,0", "!line 1 is ambiguous"},
    {",a,b,c\na,2,0\nb,1,3,0\nc,0,4,4", "!ragged"},
    {"a,3\nb,2,1", "!line"},
    {"a b 1\nb c 2\nc a 3\nc 5 mV 2", "!line 4"},
    {"a 0 3 1\nb 0 0 4\nc 5 mV 0 2", "!line"},
    {"Synapses,,\n,,\n,1,2\n,3,4", PLAIN},
    {"Smith and Jones, 2020\na,b,1\nb,c,2\nc,a,3", CYCLE},
    {"a b\nb a\n2", "!line"},
    {"1,2\n3,4\nsecond\n5,6\n7,8", "!line 3"},
    {"Edge list\na b 1\nb c 2\nc a 3", CYCLE},
    {"x y\na b 1\nb c 2\nc a 3", "!line 1 is ambiguous"},
    {"Edge list 2026\na b 1\nb c 2\nc a 3", "!line 1 is ambiguous"},
    {"Links from cortex to thalamus\nto from w\nb a 1\nc b 2\na c 3", CYCLE},
    {"# exported from w.txt\na b 1\nb c 2\nc a 3", CYCLE},
    {"# columns are post, pre, weight\nb a 1\nc b 2\na c 3", "!--columns"},
    {"# to from\nb a 1\nc b 2\na c 3", "!--columns"},
    {"# to from\nb a 1\nc b 2\na c 3", CYCLE, {.columns = "2,1,3"}},
    {"n = 3\na b 1\nb c 2\nc a 3", "!the name '='"},
    {"Synapses\n# to from w\nb a 1\nc b 2\na c 3", CYCLE},
    {"# columns: to from w\n# made today\nb a 1\nc b 2\na c 3", CYCLE},
    {"from,to\na,b\nfrom,to\nb,a", "!line 1 is ambiguous"},
    {"from,to,weight,p,q\na,b,1,,\nb,c,2,,\nc,a,3,5,6", CYCLE},
    {"u,v,weight,p,q\na,b,1,,\nb,c,2,,\nc,a,3,5,6", CYCLE},
    {0}};

#define SPARSE "a: 0 2 0 | b: 0 0 0 | c: 1 0 0"
static const struct example blanks[] = {
    {",a,b,c\na,,2,\nb,,,\nc,1,,", "!--format blank-zero"},
    {",a,b,c\na,,2,\nb,,,\nc,1,,", SPARSE, {"blank-zero"}},
    {",a,b,c,,\n\na,,2,,,\n,,,,,\nb,,,,,\nc,1,,,,", SPARSE, {"blank-zero"}},
    {"a\t\t2\t\nb\t\t\t\nc\t1\t\t", SPARSE, {"blank-zero"}},
    {"a,b,c\n,2,\n,,\n1,,", SPARSE, {"blank-zero"}},
    {"a b c\na - 2 --\nb \u2013 \u2014 -\nc 1 - -", SPARSE, {"blank-zero"}},
    {"a b c\na - 2 -\nb - - -\nc 1 - -", "!--format blank-zero"},
    {",,\n,6,\n,,", "!--format blank-zero"},
    {"\t\t\n\t6\t\n\t\t", "!--format blank-zero"},
    {"Title\n;\n6;", "!--format blank-zero"},
    {",,,\n,,,\n1,2,,\n3,4,,", "!--format blank-zero"},
    {"Weights, final\n,,,\n,,,\n1,2,,\n3,4,,", "!--format blank-zero"},
    {",,\nTitle,,\n,,\n,6,", "!--format blank-zero"},
    {"a,,,\nb,1,2,\nc,3,4,", "!--format blank-zero"},
    {"1,2,\n2,3,\n3,1,", "!--format blank-zero"},
    {",,\n,6,\n,,", "0 0 0 | 0 6 0 | 0 0 0", {"blank-zero"}},
    {",1,2\n1,,3\n2,3,", "!ambiguous", {"blank-zero"}},
    {",1,2\n1,,3\n2,3,", "0 1 2 | 1 0 3 | 2 3 0", {"blank-zero,no-header"}},
    {",0,1\n0,,3\n1,4,", "0: 0 3 | 1: 4 0", {"blank-zero"}},
    {"1 2 3\n  4 5\n    6", "!ragged", {"blank-zero"}},
    {"from,to,weight\na,b,\nb,a,2", "a: 0 2 | b: 0 0", {"blank-zero"}},
    {"from,to,J\na,b,\nb,a,", "!blank or unreadable"},
    {"from,to,J\na,b,tensor(5.)", "!'tensor(5.)' is not a number"},
    {"a,b,None\nb,a,None", "!'None'"},
    {"from,to,J\na,b,some\nb,a,much", "!blank or unreadable"},
    {"a,b,strong\nb,a,weak", "!blank or unreadable"},
    {"a,b,w1\nb,a,w2", "!blank or unreadable"},
    {"a b +\nb a -", "!blank or unreadable"},
    {"from to weight delay\na b 1 2\nb a 2", "!line 3 has 3 cells"},
    {"from,to,weight\na,NA,1\nNA,a,2", "!--format exact-names"},
    {"from,to,weight,sign\na,b,2,-1", "!the column 'sign'"},
    {"from,to,n,Polarity\na,b,2,I", "!the column 'Polarity'"},
    {"from,to,weight,sign\na,b,2,-1", "a: 0 0 | b: 2 0", {.columns = "from,to,weight"}},
    {"from,to,sign\na,b,-1", "a: 0 0 | b: -1 0"},
    {"from,to,weight,undirected\na,b,2,True", "!the column 'undirected'"},
    {"from,to,weight,type\na,b,2,excitatory\nb,a,3,Inhibitory", "!line 3: 'Inhibitory'"},
    {"from,to,weight,type\na,b,2,excitatory\nb,a,-3,inhibitory", "a: 0 -3 | b: 2 0"},
    {"from,to,weight,effect\na,b,2,+\nb,a,3,-", "!its sign"},
    {"a b {'weight': 2, 'type': 'inhibitory'}\nb a {'weight': 2, 'type': 'inhibitory'}", "!line 1"},
    {"a,b,inhibitory\nb,a,inhibitory", "!its sign"},
    {"a b {'weight': 2, 'sign': -1}\nb a {'weight': 2, 'sign': 1}", "!line 1"},
    {"from,to,note\na,b,\nb,c,\nc,a,", UNIT_CYCLE},
    {0}};

#define PATH "a: 0 2 0 | b: 2 0 3 | c: 0 3 0"
static const struct example undirected[] = {
    {"% sym posweighted\n% 2 3 3\na b 2\nb c 3", PATH},
    {"% sym unweighted\n1 2\n2 3", "1: 0 1 0 | 2: 1 0 1 | 3: 0 1 0"},
    {"% asym unweighted\n1 2\n2 3", "1: 0 0 0 | 2: 1 0 0 | 3: 0 1 0"},
    {"% bip unweighted\n1 1\n1 2", "!number different neurons"},
    {"# Undirected graph: x\na b 2\nb a 2\nc b 3", PATH},
    {"# Undirected graph: x\na b 2\nb a 2\nc b 3", PATH, {.undirected = true}},
    {"# Undirected graph: x\na b 2\nb a 5", "!one weight in each direction"},
    {"# Undirected graph: x\na b 2", "a: 0 0 | b: 2 0", {"directed"}},
    {"# Undirected graph: x\n1 2\n2 3", "!--format table or --format edges"},
    {"# Directed graph (each unordered pair of nodes is saved once)\na b 2", "a: 0 0 | b: 2 0"},
    {"# directed: false\na b 2\nb c 3", PATH},
    {"# directed copy of an undirected graph\na b 2", "!--undirected or --format directed"},
    {"undirected graph\n1 2\n2 3\n1 3", "1: 0 1 1 | 2: 1 0 1 | 3: 1 1 0"},
    {"The club, an undirected graph\n\na b 2\nb c 3", PATH},
    {"Source,Target,Type,Id,Label,Weight\na,b,Undirected,0,,2\nb,c,Undirected,1,,3", PATH},
    {"Source,Target,Type,Weight\na,b,Undirected,2\nb,a,Directed,3", "a: 0 5 | b: 2 0"},
    {"from,to,directed,weight\na,b,FALSE,2\nb,c,FALSE,3", PATH},
    {"a,b,2\nb,a,2", "!would double it", {.undirected = true}},
    {"a,b,2\nb,a,3", "a: 0 5 | b: 5 0", {.undirected = true}},
    {",a,b,c\na,0,2,0\nb,0,0,3\nc,0,0,0", PATH, {.undirected = true}},
    {",a,b,c\na,,,\nb,2,,\nc,,3,", PATH, {"blank-zero", .undirected = true}},
    {"[1 2; 0 3]", "1 2 | 2 3", {.undirected = true}},
    {"0,0.5\n0.5,0", "!both sides", {.undirected = true}},
    {"# undirected\n[1 2; 0 3]", "1 2 | 2 3"},
    {"%%MatrixMarket matrix coordinate real general\n% undirected\n2 2 1\n2 1 5", "!ambiguous"},
    {"# undirected\n0.5,2\n0,0", "0.5 2 | 2 0"},
    {"1", "!contradicts", {"directed", .undirected = true}},
    {0}};

static const struct example levels[] = {
    {"Code,Name,b,a\na,red crab,2,1\nb,snail,4,3", NAMED},
    {"Id,Code,b,a\n7,a,2,1\n9,b,4,3", NAMED},
    {"Code,Id,b,a\na,7,2,1\nb,9,4,3", NAMED},
    {",,1,2\n,,b,a\n1,a,2,1\n2,b,4,3", NAMED},
    {"area,,N,N\nk,,2,1\narea,k,,\nN,1,2,1\nN,2,4,3", "1: 1 2 | 2: 3 4"},
    {",,N,,S\n,,b,a,a\nN,a,2,1,0\n,b,4,3,0\nS,a,0,0,5", "N/a: 1 2 0 | N/b: 3 4 0 | S/a: 0 0 5"},
    {"Code,Name,a,b,c\na,crab,1,2,0\nb,snail,3,4,0", "!2 x 3, not square"},
    {"a,crab,1,2\nb,snail,3,4", "!--format table or --format edges"},
    {"a,crab,1,2\nb,snail,3,4", NAMED, {"table"}},
    {"x,a,b,c\nb,1,2,3\nc,4,5,6", "!not square"},
    {"a,b,a\n1,0,0\n0,1,0\n0,0,1", "!--format no-header"},
    {"a,b,a\n1,0,0\n0,1,0\n0,0,1", "1 0 0 | 0 1 0 | 0 0 1", {"no-header"}},
    {"a,1,2\na,3,4", PLAIN, {"by-position"}},
    {",a,Total\na,1,1\nTotal,1,1", "!the sums"},
    {0}};

static const struct example pasted[] = {
    {"[1 2; 3 4]", PLAIN},
    {"Report;\n;\n[1 2; 3 4]", PLAIN},
    {"W = [1, 2\n     3, 4]; % comment", PLAIN},
    {"[[1, 2], [3, 4]]", PLAIN},
    {"[[1. 2.]\n [3.\n  4.]]", PLAIN},
    {"[\n [\n  1,\n  2\n ],\n [\n  3,\n  \"4\"\n ]\n]", PLAIN},
    {"np.array([[1, 2],\n  [3, 4]], dtype=float32)", PLAIN},
    {"{{1, 2}, {3, 4}}", PLAIN},
    {"Parameter containing:\ntensor([[1., 2.],\n [3., 4.]], requires_grad=True)", PLAIN},
    {"\\begin{bmatrix} 1 & 2 \\\\\n 3 & 4 \\end{bmatrix}", PLAIN},
    {"```\n[[1, 2], [3, 4]]\n```", PLAIN},
    {"[\u22121 1/3; 0 1]", "-1 1/3 | 0 1"},
    {"[[1 ... 2]\n ...\n [3 ... 4]]", "!elided"},
    {"[1 2; 3 4]'", "!after the matrix"},
    {"[1 2; 3 4] / 2", "!after the matrix"},
    {"0.5 * [1 2; 3 4]", "!brackets"},
    {"W = -[1 2; 3 4]", "!brackets"},
    {"0.5 * [\n1 2\n3 4\n]", "!brackets"},
    {"[1 - 2; 3 4]", "!'-'"},
    {"[1,5 2,5; 3,5 4,5]", "!decimal commas"},
    {"[[1, 2], [3]]", "!ragged"},
    {"[[1, 2], [3, 4]", "!truncated"},
    {"[[[1]]]", "!nested"},
    {"[1,,2]", "!blank"},
    {"[]", "!empty"},
    {"{\"W\": [[1]]}", "1"},
    {0}};

#define BANNER "%%MatrixMarket matrix "
static const struct example market[] = {
    {BANNER "array real general\n% note\n2 2\n1\n3\n2\n4", PLAIN},
    {BANNER "array integer symmetric\n2 2\n1\n2\n3", "1 2 | 2 3"},
    {BANNER "array real skew-symmetric\n3 3\n1\n2\n3", "0 -1 -2 | 1 0 -3 | 2 3 0"},
    {BANNER "coordinate pattern symmetric\n2 2 2\n2 1\n2 2", "0 1 | 1 1"},
    {BANNER "coordinate real general\n2 2 3\n1 2 .1\n1 2 .2\n2 2 0", "0 0.3 | 0 0"},
    {BANNER "coordinate real general\n2 2 2\n1 2 1", "!truncated"},
    {BANNER "coordinate real general\n2 2 1\n1 2 1\n2 2 1", "!line 4: there are more"},
    {BANNER "coordinate real general\n2 2 1\n0 1 1", "!start at 1"},
    {BANNER "coordinate real general\n2 2 1\n1 1", "!line 3: expected 3"},
    {BANNER "coordinate real symmetric\n2 2 2\n1 2 1\n2 1 1", "!both triangles"},
    {BANNER "coordinate real skew-symmetric\n2 2 2\n1 1 5\n2 1 1", "5 -1 | 1 0"},
    {BANNER "coordinate complex general\n1 1 1\n1 1 1 0", "!complex"},
    {BANNER "coordinate real general\n2 3 0", "!not square"},
    {BANNER "coordinate real general\n20000000 20000000 0", "!limit"},
    {BANNER "array real general\n1000000 1000000\n1", "!limit"},
    {"1 2\n3 4\n" BANNER "array real general\n1 1\n5", "!above the Matrix Market banner"},
    {BANNER "coordinate real\n1 1 0", "!banner"},
    {0}};

static const struct example vectors[] = {{"2", "2"},
                                         {"-1/3", "-1/3"},
                                         {"1,2,3", "1 2 3"},
                                         {"[1, 2, 3]", "1 2 3"},
                                         {"1 2 3", "1 2 3"},
                                         {"(1, 2, 3)", "1 2 3"},
                                         {"[1; 2; 3]", "1 2 3"},
                                         {"0.1", "0.1", {.as = "float32"}},
                                         {"1,2", "!2 entries, but this network needs 3"},
                                         {"1,x,3", "!entry 2: 'x'"},
                                         {"nan", "!NaN"},
                                         {"1,,3", "!blank"},
                                         {"", "!empty"},
                                         {"nonesuch.csv", "!cannot open"},
                                         {"2\n", "2"},
                                         {"1,2,3\n", "1 2 3"},
                                         {"1\n2\n3\n", "1 2 3"},
                                         {"0\n1\n2\n", "0 1 2"},
                                         {"gain\n1\n2\n3\n", "1 2 3"},
                                         {"0\n1\n2\n3\n", "1 2 3"},
                                         {"[1 2\n 3]\n", "1 2 3"},
                                         {"c,a,b\n3,1,2\n", "1 2 3"},
                                         {"c,3\na,1\nb,2\n", "1 2 3"},
                                         {"gain 2\n", "2"},
                                         {"# c,a,b\n3,1,2\n", "1 2 3"},
                                         {"neuron;gain\nc;3\na;1,5\nb;2\n", "1.5 2 3"},
                                         {",0\n0,1\n1,2\n2,3\n", "1 2 3"},
                                         {",0\nc,3\na,1\nb,2\n", "1 2 3"},
                                         {"0,1,2\n4,5,6\n", "4 5 6"},
                                         {"1,0.5\n2,1\n3,2\n", "0.5 1 2"},
                                         {"1 0 0\n0 2 0\n0 0 3\n", "1 2 3"},
                                         {"[1 0 0\n0 2 0\n0 0 3]\n", "1 2 3"},
                                         {"0,5\n0,25\n2\n", "0.5 0.25 2"},
                                         {"1,5\n2,5\n3,5\n", "!ambiguous"},
                                         {"1 0 0\n0 2 1\n0 0 3\n", "!not diagonal"},
                                         {"a,1\nb,2\nd,3\n", "!label 'c'"},
                                         {"a,1\n", "!label 'b'"},
                                         {"1\n2\n3\n4\n", "!4 entries"},
                                         {"1\nx\n3\n", "!line 2"},
                                         {"1,2,3,4\n", "!4 entries"},
                                         {"id,name,gain\n0,c,3\n1,a,1\n2,b,2\n", "1 2 3"},
                                         {"a,\nb,\nc,3\n", "!line 1, column 2"},
                                         {"#DIV/0!\n#DIV/0!\n3\n", "!line 1"},
                                         {"0\n5\n", "!2 entries"},
                                         {"x 1000\n1\n2\n3\n", "!scale factor"},
                                         {"1.5x\n", "!not a number"},
                                         {"1.5x\n2\n", "!line 1"},
                                         {"2,0.5\n1,1\n3,2\n", "!label"},
                                         {0}};

static void test_matrices(void **state)
{
    check(*state, print_matrix);
}

static void test_vectors(void **state)
{
    check(*state, print_vector);
}

#define GROUP(examples, test)                                                                      \
    {                                                                                              \
#examples, test, NULL, NULL, (void *)(examples)                                            \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        GROUP(separators, test_matrices),   GROUP(numbers, test_matrices),
        GROUP(plain_tables, test_matrices), GROUP(labelled_tables, test_matrices),
        GROUP(edge_lists, test_matrices),   GROUP(pasted, test_matrices),
        GROUP(titles, test_matrices),       GROUP(blanks, test_matrices),
        GROUP(undirected, test_matrices),   GROUP(levels, test_matrices),
        GROUP(market, test_matrices),       GROUP(vectors, test_vectors),
    };
    close(mkstemp(path));
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    unlink(path);
    return failures;
}
