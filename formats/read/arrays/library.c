/* libzip and matio bring some forty libraries, which would slow the start of every run. */
#include "formats/read/arrays/binary.h"

#include <dlfcn.h>
#include <string.h>

bool gc_load_library(const char *file, const struct gc_symbol *symbols, size_t count,
                     struct gc_reason *why)
{
    void *library = dlopen(file, RTLD_LAZY), *address = library;
    for (size_t k = 0; address && k < count; k++) {
        address = dlsym(library, symbols[k].name);
        memcpy(symbols[k].pointer, &address, sizeof address);
    }
    return address || gc_fail(why, "this format needs %s: %s", file, dlerror());
}
