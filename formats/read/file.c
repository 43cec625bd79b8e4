/* Chooses the reader by the content of the file. */
#include "formats/read/binary.h"
#include "formats/read/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool begins(struct gc_bytes bytes, const char *magic)
{
    return strncmp(bytes.at, magic, strlen(magic)) == 0;
}

static bool check_not_foreign(struct gc_bytes bytes, struct gc_reason *why)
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

static bool ends_in_bracketed_numbers(const char *text)
{
    const char *end = text + strlen(text), *opening;
    while (end > text && strchr(" \t\n;)'", end[-1]))
        end--;
    if (end == text || end[-1] != ']' || !(opening = strchr(text, '[')))
        return false;
    return (opening == text || !isalnum((unsigned char)opening[-1])) &&
           gc_is_digit(opening[strspn(opening, "[ \t\n+-.")]) &&
           !memchr(text, '#', (size_t)(opening - text));
}

/* As in "1 2; 3 4". */
static bool is_line_of_rows(const char *text)
{
    const char *end = text + strspn(text, "0123456789+-./eE,; \t");
    const char *semicolon = memchr(text, ';', (size_t)(end - text));
    return semicolon && !end[strspn(end, " \n")] && semicolon[strspn(semicolon, "; \n")];
}

/* Octave's own text format is a table only if it holds one full matrix. */
static bool is_other_octave_text(const char *text)
{
    const char *type = *text == '#' ? memmem(text, strnlen(text, 400), "\n# type: ", 9) : NULL;
    return type && strstr(text, "# name: ") &&
           (strstr(type, "\n# name: ") || memmem(type, strnlen(type, 24), "sparse", 6));
}

static bool read_text(struct gc_reading *reading, const char *text)
{
    const char *start = gc_find_market(text), *first = text + strspn(text, " \t\n[");
    if (strncmp(text, "gammacert network", 17) == 0 ||
        strncmp(text, "gammacert certificate", 21) == 0)
        return gc_read_stored(reading, text);
    if (reading->precision)
        gc_note(reading, "numbers taken as the nearest %s", reading->options->as);
    if (start)
        return gc_read_market(reading, text, start);
    if (*first == '{' && first[1 + strspn(first + 1, " \t\n")] == '"')
        return gc_fail(reading->why, "this is a JSON object; take the array out of it: "
                                     "jq .KEY FILE > w.json");
    if (is_other_octave_text(text))
        return gc_fail(reading->why, "this is Octave's text format, with a sparse matrix or "
                                     "several variables; save it with save -v7");
    if ((start = gc_find_pasted(text)))
        return gc_read_pasted(reading, text, start);
    if (ends_in_bracketed_numbers(text))
        return gc_fail(reading->why, "a matrix in brackets may follow a name and '=', or array(, "
                                     "but no sign, factor or other function");
    if (!reading->neurons && !reading->options->format && is_line_of_rows(text))
        return gc_read_unbracketed(reading, gc_span_of(text));
    return gc_read_delimited(reading, text);
}

static bool read_unpacked(struct gc_reading *reading, struct gc_bytes *bytes, const char *path)
{
    struct gc_span span = {bytes->at, bytes->length};
    if (begins(*bytes, "\x93NUMPY"))
        return gc_read_npy(reading, span);
    if (begins(*bytes, "PK\x03\x04") || begins(*bytes, "PK\x05\x06"))
        return gc_read_npz(reading, span);
    if (gc_is_safetensors(span))
        return gc_read_safetensors(reading, span);
    if (gc_is_mat(span))
        return gc_read_mat(reading, span, path);
    if (gc_is_mat4(span))
        return gc_read_mat4(reading, span);
    return check_not_foreign(*bytes, reading->why) &&
           gc_decode(bytes, reading->options->encoding, reading->why) &&
           read_text(reading, bytes->at);
}

bool gc_read_bytes(struct gc_reading *reading, struct gc_bytes bytes, const char *regular_path)
{
    bool packed = begins(bytes, "\x1f\x8b\x08");
    if (packed)
        gc_note(reading, "gzipped");
    bool ok = (!packed || gc_gunzip(&bytes, reading->why)) &&
              read_unpacked(reading, &bytes, packed ? NULL : regular_path);
    free(bytes.at);
    if (ok && reading->options->key && !reading->used_key)
        return gc_fail(reading->why,
                       "a key picks an array of a container, but this is a single "
                       "matrix (%s)",
                       reading->kind);
    return ok;
}

bool gc_read_file(struct gc_reading *reading, const char *path)
{
    struct gc_bytes bytes;
    struct stat status;
    bool regular = strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode);
    return gc_load(&bytes, path, reading->why) &&
           gc_read_bytes(reading, bytes, regular ? path : NULL);
}

bool gc_name_file(struct gc_reason *why, const char *path)
{
    size_t length = strlen(path);
    if (strcmp(path, "-") == 0)
        return gc_fail(why, "standard input: %s", why->text);
    return gc_fail(why, "%s%s: %s", length > 300 ? "..." : "",
                   length > 300 ? path + length - 300 : path, why->text);
}
