#include "formats/common.h"

#include <stdarg.h>
#include <string.h>

void gc_free_variable(void *address)
{
    void *pointer; /* copied, since the variable may be any type of pointer */
    memcpy(&pointer, address, sizeof pointer);
    free(pointer);
}

char *gc_printed(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&text, format, arguments) < 0)
        gc_exhausted();
    va_end(arguments);
    return text;
}

struct gc_reason gc_words(const char *format, ...)
{
    struct gc_reason words;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words.text, sizeof words.text, format, arguments);
    va_end(arguments);
    gc_say(&words, "%s", words.text); /* which makes it plain */
    return words;
}

void gc_join(struct gc_reason *line, const char *separator, const char *text)
{
    gc_say(line, "%s%s%s", line->text, *line->text ? separator : "", text);
}
