/*
 * Feeds the readers of users' files. The first byte picks the parser, unless FUZZ_PARSER gives its
 * number, and the second the options. To build and run it:
 *
 *   cmake -S . -B build-fuzz -DCMAKE_C_COMPILER=clang -DGAMMACERT_FUZZ=ON -DGAMMACERT_SANITIZE=ON
 *   cmake --build build-fuzz --target fuzz_read gammacert-read-zip
 *   FUZZ_PARSER=0 build-fuzz/fuzz_read -max_total_time=300 -max_len=1200
 */
#include "formats/read/arrays/binary.h"
#include "formats/read/text/text.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum parser { DELIMITED, PASTED, MARKET, NPY, NPZ, SAFETENSORS, MAT4, MAT5_CHECK, PARSERS };

static void put(FILE *out, uint64_t value, size_t size)
{
    for (size_t k = 0; k < size; k++)
        fputc(k < sizeof value ? (int)(value >> 8 * k & 0xff) : 0, out);
}

/* What the two zip records of a stored member have in common. */
static void put_member(FILE *out, const char *name, struct gc_span data)
{
    put(out, 10, 10);
    put(out, crc32(0, (const Bytef *)data.at, (uInt)data.length), 4);
    put(out, data.length, 4);
    put(out, data.length, 4);
    put(out, strlen(name), 4);
}

/* Cuts the input before each .npy magic and zips the pieces, so that their checksums are right. */
static void put_archive(FILE *out, struct gc_span input, bool compressed_rows)
{
    const char *names[] = {"format.npy",
                           "shape.npy",
                           "data.npy",
                           compressed_rows ? "indptr.npy" : "offsets.npy",
                           compressed_rows ? "indices.npy" : "row.npy",
                           "col.npy"};
    struct gc_span pieces[GC_COUNT(names)];
    long offsets[GC_COUNT(names)];
    size_t count = 0;
    for (; count < GC_COUNT(names) && input.length > 0; count++) {
        const char *next = memmem(input.at + 1, input.length - 1, "\x93NUMPY", 6);
        pieces[count] = (struct gc_span){input.at, next ? (size_t)(next - input.at) : input.length};
        input =
            (struct gc_span){input.at + pieces[count].length, input.length - pieces[count].length};
        offsets[count] = ftell(out);
        fputs("PK\3\4", out);
        put_member(out, names[count], pieces[count]);
        fputs(names[count], out);
        fwrite(pieces[count].at, 1, pieces[count].length, out);
    }
    long directory = ftell(out);
    for (size_t k = 0; k < count; k++) {
        fputs("PK\1\2\12\3", out);
        put_member(out, names[k], pieces[k]);
        put(out, 0, 10);
        put(out, (uint64_t)offsets[k], 4);
        fputs(names[k], out);
    }
    long end = ftell(out);
    fputs("PK\5\6", out);
    put(out, count << 32 | count << 48, 8);
    put(out, (uint64_t)(end - directory), 4);
    put(out, (uint64_t)directory, 6);
}

static struct gc_bytes make_file(enum parser parser, struct gc_span input, bool variant)
{
    static const char *const prefixes[PARSERS] = {
        [PASTED] = "W = ", [MARKET] = "%%MatrixMarket matrix ", [NPY] = "\x93NUMPY"};
    struct gc_bytes file = {0};
    FILE *out = open_memstream(&file.at, &file.length);
    if (prefixes[parser])
        fputs(prefixes[parser], out);
    if (parser == NPZ)
        put_archive(out, input, variant);
    else
        fwrite(input.at, 1, input.length, out);
    fclose(out);
    return file;
}

static void require(bool condition)
{
    if (!condition)
        abort();
}

static void check_result(const struct gc_reading *reading)
{
    const struct gc_matrix *A = &reading->matrix;
    require(gc_shape_fits(reading, A->rows, A->columns) && A->start[A->rows] == A->nonzeros);
    for (size_t i = 0; i < A->rows; i++) {
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
            require(A->index[k] < A->columns && gc_number_sign(&A->value[k]) != 0);
            require(k == A->start[i] || A->index[k - 1] < A->index[k]);
        }
    }
    struct gc_names names = {0};
    for (char **label = reading->labels; label && *label; label++) {
        size_t next = names.n;
        require(**label && **label != ' ' && (*label)[strlen(*label) - 1] != ' ');
        require(gc_names_add(&names, gc_span_of(*label)) == next);
        for (const char *at = *label; *at; at += gc_plain_character(at))
            require(gc_plain_character(at) > 0);
    }
    require(!reading->labels || names.n == (A->rows > A->columns ? A->rows : A->columns));
    gc_names_clear(&names);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct gc_read_options choices[16] = {
        [1] = {.format = "edges", .undirected = true},
        {.format = "header,labels"},
        {.format = "table,no-header,decimal-comma"},
        {.format = "by-position,no-labels,decimal-point"},
        {.columns = "2,a,3"},
        {.as = "float32"},
        {.as = "float64", .encoding = "CP1252"},
        {.key = "W"},
        {.format = "blank-zero"},
        {.undirected = true},
        {.wanted = GC_WANT_LAYER, .input = true},
        {.wanted = GC_WANT_SYSTEM},
    };
    if (size < 2)
        return 0;
    const char *fixed = getenv("FUZZ_PARSER");
    enum parser parser = (fixed ? strtoul(fixed, NULL, 10) : data[0]) % PARSERS;
    struct gc_span input = {(const char *)data + 2, size - 2};
    struct gc_reading reading;
    struct gc_reason why = {""};
    const struct gc_read_options *options = &choices[data[1] % 16];
    bool vector = data[1] & 16 && !options->format && !options->columns &&
                  !options->wanted; /* as gc_read_vector has it */
    size_t variables, neurons = vector ? 1U + (data[1] >> 6) : 0;
    if (parser == MAT5_CHECK) {
        require(!gc_mat_version(input) || gc_mat_check(&variables, input, &why) || *why.text);
        return 0;
    }
    bool needs_helper = gc_is_container(input) && !gc_is_safetensors(input) && !gc_is_mat4(input);
    if (needs_helper || !gc_reading_init(&reading, options, neurons, &why))
        return 0;
    if (gc_read_bytes(&reading, make_file(parser, input, data[1] & 32), NULL))
        check_result(&reading);
    else
        require(*why.text);
    gc_reading_clear(&reading);
    return 0;
}
