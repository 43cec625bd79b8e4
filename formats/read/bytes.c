/* From a path to bytes, and from bytes to text. */
#include "formats/read/reading.h"

#include <errno.h>
#include <iconv.h>
#include <sys/mman.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

void gc_prefer_huge_pages(void *memory, size_t size)
{
    size_t offset = (uintptr_t)memory % (size_t)getpagesize();
    if (size >= 4 << 20)
        madvise((char *)memory - offset, size + offset, MADV_HUGEPAGE);
}

static void resize(struct gc_bytes *bytes, size_t capacity)
{
    char *at = realloc(bytes->at, capacity + 1);
    if (!at)
        gc_exhausted();
    gc_prefer_huge_pages(at, capacity);
    bytes->at = at;
}

bool gc_load(struct gc_bytes *out, FILE *file, size_t expected, struct gc_reason *why)
{
    for (size_t room = expected + BUFSIZ; expected <= GC_MAX_BYTES; room *= 2) {
        resize(out, room = room > GC_MAX_BYTES ? GC_MAX_BYTES + 1 : room);
        expected = out->length += fread(out->at + out->length, 1, room - out->length, file);
        out->at[out->length] = '\0';
        if (out->length < room)
            return !ferror(file) || gc_fail(why, "cannot read: %s", strerror(errno));
    }
    return gc_fail(why, "the file is past the limit of %zu GiB", GC_MAX_BYTES >> 30);
}

bool gc_inflate(struct gc_bytes *room, size_t *length, struct gc_span packed, struct gc_reason *why)
{
    unsigned char overflow[1 << 16];
    z_stream stream = {.next_in = (const Bytef *)packed.at, .avail_in = (uInt)packed.length};
    if (inflateInit2(&stream, MAX_WBITS + 32) != Z_OK) /* 32: either wrapper */
        gc_exhausted();
    int status = Z_OK;
    for (*length = 0; status == Z_OK && *length <= GC_MAX_BYTES;) {
        bool keep = *length < room->length;
        size_t space = keep ? room->length - *length : sizeof overflow;
        stream.next_out = keep ? (Bytef *)room->at + *length : overflow;
        stream.avail_out = (uInt)space;
        status = inflate(&stream, Z_NO_FLUSH);
        *length += space - stream.avail_out;
        if (status == Z_STREAM_END && stream.avail_in > 0 && *stream.next_in != 0)
            status = inflateReset(&stream); /* gzip files may be joined, or padded with zeros */
    }
    inflateEnd(&stream);
    if (*length > GC_MAX_BYTES)
        return gc_fail(why, "the compressed data inflates past the limit of %zu GiB",
                       GC_MAX_BYTES >> 30);
    return status == Z_STREAM_END || gc_fail(why, "the compressed data is truncated or corrupt");
}

bool gc_gunzip(struct gc_bytes *bytes, struct gc_reason *why)
{
    /* The trailer gives the length of the last member. If there is more, a second pass follows. */
    size_t length = 0;
    for (size_t k = 1; k <= 4 && k <= bytes->length; k++)
        length = length << 8 | (unsigned char)bytes->at[bytes->length - k];
    if (length > GC_MAX_BYTES || length / GC_MAX_DEFLATION > bytes->length)
        length = 0;
    struct gc_bytes plain = {0};
    bool ok;
    do {
        resize(&plain, plain.length = length);
        ok = gc_inflate(&plain, &length, (struct gc_span){bytes->at, bytes->length}, why);
    } while (ok && length > plain.length);
    plain.length = ok ? length : 0;
    plain.at[plain.length] = '\0';
    free(bytes->at);
    *bytes = plain;
    return ok;
}

size_t gc_line_at(const char *text, const char *at)
{
    size_t line = 1;
    for (; text < at; text++)
        line += *text == '\n';
    return line;
}

/* Drops byte-order marks and zero-width spaces, and makes no-break spaces plain. */
static void drop_invisible(struct gc_bytes *bytes)
{
    char *to = bytes->at;
    for (const char *at = bytes->at; *at;) {
        if (*at == '\xc2' && at[1] == '\xa0') {
            *to++ = ' ';
            at += 2;
        } else if ((*at == '\xef' && at[1] == '\xbb' && at[2] == '\xbf') ||
                   (*at == '\xe2' && at[1] == '\x80' && at[2] == '\x8b')) {
            at += 3;
        } else {
            *to++ = *at++;
        }
    }
    bytes->length = (size_t)(to - bytes->at);
    *to = '\0';
}

bool gc_decode(struct gc_bytes *bytes, const char *encoding, struct gc_reason *why)
{
    unsigned char bits = 0;
    for (size_t k = 0; k < bytes->length; k++)
        bits |= (unsigned char)bytes->at[k];
    bool ascii = bits < 0x80 && !encoding;
    size_t left = 0; /* bytes that could not be converted */
    if (!ascii) {
        iconv_t converter = iconv_open("UTF-8", encoding ? encoding : "UTF-8");
        if ((intptr_t)converter == -1)
            return gc_fail(why, "--encoding %s is unknown; iconv -l lists the names", encoding);
        left = bytes->length;
        size_t space = (encoding ? 4 : 1) * left;
        char *text = gc_allocate(space + 1, 1), *from = bytes->at, *to = text;
        iconv(converter, &from, &left, &to, &space);
        iconv_close(converter);
        free(bytes->at);
        *bytes = (struct gc_bytes){text, (size_t)(to - text)};
    }
    if (left > 0 || strlen(bytes->at) < bytes->length)
        return gc_fail(why,
                       "line %zu is not %s text, and the file is in no known binary format. If it "
                       "is text, name its encoding, as in --encoding UTF-16 or --encoding CP1252",
                       gc_line_at(bytes->at, strchr(bytes->at, '\0')),
                       encoding ? encoding : "UTF-8");
    if (!ascii)
        drop_invisible(bytes);
    if (bytes->length > 0 && bytes->at[bytes->length - 1] == '\x1a') /* DOS's end of file */
        bytes->at[--bytes->length] = '\0';
    for (char *at = bytes->at; (at = strchr(at, '\r'));)
        *at = at[1] == '\n' ? ' ' : '\n'; /* CRLF becomes a blank and \n, so that nothing moves */
    return true;
}
