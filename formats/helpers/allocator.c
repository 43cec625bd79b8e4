/*
 * Any allocation that fails, in any library, ends the program as undecided. Left to themselves,
 * OpenBLAS retries for ever or exits 1, CSDP exits 205, LAPACKE prints, and jansson drops members.
 * These functions stand in front of the C library's, or of a preloaded allocator's. The helper
 * programs and gammacert are linked with this file, and the library is not.
 */
#include "formats/helpers/allocator.h"

#include "verify/support.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

static size_t largest_request = SIZE_MAX;

void gc_limit_requests(size_t bytes)
{
    largest_request = bytes;
}

#ifndef __SANITIZE_ADDRESS__ /* which has its own, and cannot run under a memory cap */

static void *checked(void *memory, size_t size)
{
    static atomic_flag ending = ATOMIC_FLAG_INIT;
    if (memory || size == 0)
        return memory;
    while (atomic_flag_test_and_set(&ending))
        pause(); /* another thread is ending the process */
    gc_exhausted();
}

void *malloc(size_t size)
{
    static void *(*_Atomic next)(size_t);
    if (!next)
        next = dlsym(RTLD_NEXT, "malloc");
    return size > largest_request ? NULL : checked(next(size), size);
}

void *calloc(size_t count, size_t size)
{
    static void *(*_Atomic next)(size_t, size_t);
    if (!next)
        next = dlsym(RTLD_NEXT, "calloc");
    bool refused = largest_request < SIZE_MAX && count && size > largest_request / count;
    return refused ? NULL : checked(next(count, size), count && size);
}

void *realloc(void *memory, size_t size)
{
    static void *(*_Atomic next)(void *, size_t);
    if (!next)
        next = dlsym(RTLD_NEXT, "realloc");
    return size > largest_request ? NULL : checked(next(memory, size), size);
}

#endif
