#include "formats/write/markup.h"

#include <string.h>

void gc_markup(FILE *file, const char *before, const char *text, const char *after)
{
    fputs(before, file);
    while (*text) {
        size_t length = gc_plain_character(text);
        /* XML has no U+FFFE or U+FFFF. */
        if (length == 0 || strncmp(text, "\xef\xbf\xbe", 3) == 0 ||
            strncmp(text, "\xef\xbf\xbf", 3) == 0)
            putc('?', file);
        else if (strchr("<>&\"'", *text))
            fprintf(file, "&#%d;", *text);
        else
            fwrite(text, 1, length, file);
        text += length ? length : 1;
    }
    fputs(after, file);
}

void gc_markup_short(FILE *file, const char *text, size_t most, const char *after)
{
    size_t length = strnlen(text, most);
    while (length > 0 && (text[length] & 0xc0) == 0x80)
        length--;
    GC_FREED char *shown = gc_printed("%.*s%s", (int)length, text, text[length] ? "…" : "");
    gc_markup(file, "", shown, after);
}
