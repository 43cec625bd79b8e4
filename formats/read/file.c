/* Chooses the reader by the content of the file. */
#include "formats/read/arrays/binary.h"
#include "formats/read/foreign.h"
#include "formats/read/text/text.h"

#include <ctype.h>
#include <errno.h>
#include <sys/mman.h>
#include <sys/stat.h>

/* gammacert's own network files and certificates. */
static bool read_stored(struct gc_reading *reading, const char *text)
{
    if (reading->neurons || reading->options->format)
        return gc_fail(reading->why,
                       "gammacert's own files are read only as weights, without --format");
    GC_SCOPED(gc_certificate) whole = {0};
    FILE *file = fmemopen((void *)text, strlen(text), "r");
    if (!file)
        gc_exhausted();
    bool ok = gc_certificate_read(&whole, file, true, reading->why);
    fclose(file);
    struct gc_network *network = &reading->stored;
    *network = whole.network;
    whole.network = (struct gc_network){0};
    reading->kind = "a stored network";
    reading->matrix = network->W;
    if (network->label_count > 0) {
        reading->labels = gc_grow(network->labels, network->label_count, sizeof *network->labels);
        reading->labels[network->label_count] = NULL;
    }
    network->W = (struct gc_matrix){0};
    network->labels = NULL;
    network->label_count = 0;
    return ok;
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
    const char *end = text + strspn(text, GC_NUMBER_LIST);
    const char *semicolon = memchr(text, ';', (size_t)(end - text));
    return semicolon && !end[strspn(end, " \n")] && semicolon[strspn(semicolon, "; \n")];
}

static bool read_text(struct gc_reading *reading, const char *text)
{
    const char *start = gc_find_market(text);
    if (strncmp(text, "gammacert network", 17) == 0 ||
        strncmp(text, "gammacert certificate", 21) == 0)
        return read_stored(reading, text);
    if (gc_is_json_object(text))
        return gc_check_not_foreign_text(text, reading->why) && gc_read_json(reading, text);
    if (reading->precision)
        gc_note(reading, "numbers taken as the nearest %s", reading->options->as);
    if (start)
        return gc_read_market(reading, text, start);
    if (!gc_check_not_foreign_text(text, reading->why))
        return false;
    if ((start = gc_find_pasted(text)))
        return gc_read_pasted(reading, text, start);
    if (ends_in_bracketed_numbers(text))
        return gc_fail(reading->why, "a matrix in brackets may follow a name and '=', or array(, "
                                     "but no sign, factor or other function");
    if (!reading->neurons && !reading->options->format && is_line_of_rows(text))
        return gc_read_literal(reading, text);
    return gc_read_delimited(reading, text);
}

bool gc_read_bytes(struct gc_reading *reading, struct gc_bytes bytes, const char *regular_path)
{
    bool packed = strncmp(bytes.at, "\x1f\x8b\x08", 3) == 0;
    if (packed)
        gc_note(reading, "gzipped");
    bool ok = !packed || gc_gunzip(&bytes, reading->why);
    struct gc_span span = {bytes.at, bytes.length};
    if (ok && gc_is_binary(span))
        ok = gc_read_binary(reading, span, packed ? NULL : regular_path);
    else if (ok)
        ok = gc_check_not_foreign(bytes, reading->why) &&
             gc_decode(&bytes, reading->options->encoding, reading->why) &&
             read_text(reading, bytes.at);
    free(bytes.at);
    if (ok && reading->options->key && !reading->used_key)
        return gc_fail(reading->why,
                       "a key picks an array of a container, but this is a single matrix (%s)",
                       reading->kind);
    return ok;
}

/* A large container is mapped, so that only the arrays that are needed come from the disk. */
static struct gc_span map_container(FILE *file, size_t length)
{
    enum { LARGE = 1 << 20 };
    if (length < LARGE || length > GC_MAX_BYTES)
        return (struct gc_span){0};
    char *at = mmap(NULL, length, PROT_READ, MAP_PRIVATE, fileno(file), 0);
    if (at == MAP_FAILED)
        return (struct gc_span){0};
    if (gc_is_container((struct gc_span){at, length}))
        return (struct gc_span){at, length};
    munmap(at, length);
    return (struct gc_span){0};
}

bool gc_read_file(struct gc_reading *reading, const char *path)
{
    struct gc_bytes bytes = {0};
    struct stat status;
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "re");
    if (!file)
        return gc_fail(reading->why, "cannot open: %s", strerror(errno));
    bool regular = fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode);
    size_t length = regular ? (size_t)status.st_size : 0;
    struct gc_span mapped = map_container(file, file == stdin ? 0 : length);
    bool ok = mapped.at || (gc_check_json_file(fileno(file), length, reading->why) &&
                            gc_load(&bytes, file, length, reading->why));
    if (file != stdin)
        fclose(file);
    if (!ok) {
        free(bytes.at);
        return false;
    }
    if (!mapped.at)
        return gc_read_bytes(reading, bytes, regular && strcmp(path, "-") != 0 ? path : NULL);
    ok = gc_read_binary(reading, mapped, path);
    munmap((void *)mapped.at, mapped.length);
    return ok;
}

bool gc_name_file(struct gc_reason *why, const char *path)
{
    enum { SHOWN = 300 };
    size_t cut = strlen(path) > SHOWN ? strlen(path) - SHOWN : 0;
    return gc_fail(why, "%s%s: %s", cut ? "..." : "",
                   strcmp(path, "-") == 0 ? "standard input" : path + cut, why->text);
}
