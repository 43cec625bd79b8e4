/* Files of kinds that are not read, each with the command that converts it. */
#include "formats/read/foreign.h"

#include <string.h>

static bool begins(struct gc_bytes bytes, const char *magic)
{
    return strncmp(bytes.at, magic, strlen(magic)) == 0;
}

bool gc_check_not_foreign(struct gc_bytes bytes, struct gc_reason *why)
{
    static const char pickle[] =
        "a Python pickle, which is never unpickled. If you trust it, convert it: python3 -c "
        "\"import numpy, pickle; numpy.save('w.npy', pickle.load(open('FILE', 'rb')))\"; for an "
        "old .pt file, use torch.load('FILE')['KEY'] in place of pickle.load";
    static const char *const kinds[][2] = {
        {"\xfd"
         "7zXZ",
         "compressed with xz; unpack it: xz -dk FILE"},
        {"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it: zstd -d FILE"},
        {"\x89HDF", "HDF5; convert it: python3 -c \"import h5py, numpy; numpy.save('w.npy', "
                    "h5py.File('FILE')['KEY'])\""},
        {"\xd0\xcf\x11\xe0", "an .xls spreadsheet; save it as CSV: soffice --convert-to csv FILE"},
        {"PAR1\x15", "Parquet; convert it: python3 -c \"import pandas; "
                     "pandas.read_parquet('FILE').to_csv('w.csv')\""},
        {"MATLAB 5.0 MAT", "a truncated or corrupt MAT file"},
        {"MATLAB 7.3 MAT", "a truncated or corrupt MAT file"},
        {"%PDF-", "a PDF; paste the matrix into a text file"},
        {"<?xml", "XML; if it is GraphML, convert it: python3 -c \"import networkx as nx; "
                  "nx.to_pandas_edgelist(nx.read_graphml('FILE')).to_csv('w.csv')\""},
        {"version https://git-lfs", "a Git LFS pointer; fetch the data: git lfs pull"},
        {"\x80\x02", pickle},
        {"\x80\x03", pickle},
        {"\x80\x04", pickle},
        {"\x80\x05", pickle},
    };
    if (begins(bytes, "BZh") && bytes.length > 9 && memcmp(bytes.at + 4, "1AY&SY", 6) == 0)
        return gc_fail(why, "this is compressed with bzip2; unpack it: bzip2 -dk FILE");
    if (bytes.length > 262 && memcmp(bytes.at + 257, "ustar", 5) == 0 && !bytes.at[99])
        return gc_fail(why, "this is a tar archive; unpack it: tar xf FILE");
    for (size_t k = 0; k < GC_COUNT(kinds); k++) {
        if (begins(bytes, kinds[k][0]))
            return gc_fail(why, "this is %s", kinds[k][1]);
    }
    return true;
}

bool gc_check_not_foreign_text(const char *text, struct gc_reason *why)
{
    const char *first = text + strspn(text, " \t\n[");
    if (*first == '{' && first[1 + strspn(first + 1, " \t\n")] == '"')
        return gc_fail(why, "this is a JSON object; take the array out of it: "
                            "jq .KEY FILE > w.json");
    const char *type = *text == '#' ? memmem(text, strnlen(text, 400), "\n# type: ", 9) : NULL;
    if (type && strstr(text, "# name: ") &&
        (strstr(type, "\n# name: ") || memmem(type, strnlen(type, 24), "sparse", 6)))
        return gc_fail(why, "this is Octave's text format, with a sparse matrix or "
                            "several variables; save it with save -v7");
    return true;
}
