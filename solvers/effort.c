#include "solvers/effort.h"

#include <cblas.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum { BLAS_BUFFER_BYTES = 128 << 20, ARENA_BYTES = 64 << 20 };

double gc_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

bool gc_effort_expired(const struct gc_effort *effort)
{
    return effort->deadline > 0 && gc_clock() > effort->deadline;
}

void gc_effort_report(const struct gc_effort *effort, const char *format, ...)
{
    if (!effort->progress)
        return;
    char text[160];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    effort->progress(effort->data, text);
}

static double limit_of(int resource, double unlimited)
{
    struct rlimit limit;
    getrlimit(resource, &limit);
    return limit.rlim_cur == RLIM_INFINITY ? unlimited : (double)limit.rlim_cur;
}

double gc_memory_cap(void)
{
    return fmin(limit_of(RLIMIT_AS, INFINITY), limit_of(RLIMIT_DATA, INFINITY));
}

/* A thread reserves its stack, a buffer of OpenBLAS and an arena of malloc. */
static double thread_bytes(void)
{
    return limit_of(RLIMIT_STACK, 8 << 20) + BLAS_BUFFER_BYTES + ARENA_BYTES;
}

int gc_threads_within_cap(void)
{
    return (int)fmin(fmax(gc_memory_cap() / 2 / thread_bytes(), 1), INT_MAX);
}

double gc_memory_available(void)
{
    double machine = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    /* Newer OpenBLAS keeps one more buffer. Under a low cap, methods without it get a share. */
    double cap = gc_memory_cap(), reserved = gc_threads() * thread_bytes() + BLAS_BUFFER_BYTES;
    double unreserved = fmax(cap - reserved, cap / 4);
    double bytes = fmin(machine, unreserved), group;
    FILE *file = fopen("/sys/fs/cgroup/memory.max", "r");
    if (file) {
        if (fscanf(file, "%lf", &group) == 1)
            bytes = fmin(bytes, group);
        fclose(file);
    }
    return bytes;
}

void gc_set_threads(int threads)
{
    openblas_set_num_threads((int)fmin(threads, gc_threads_within_cap()));
}

int gc_threads(void)
{
    return openblas_get_num_threads();
}

_Noreturn void gc_out_of_memory(void)
{
    fputs("undecided: the search ran out of memory\n", stderr);
    quick_exit(3);
}

static void print_error(const char *message)
{
    fprintf(stderr, "error: %s\n", message);
}

void (*gc_report_broken_build)(const char *message) = print_error;

_Noreturn void gc_broken_build(const char *message)
{
    gc_report_broken_build(message);
    _Exit(2);
}

void *gc_workspace(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        gc_out_of_memory();
    return memory;
}

double *gc_reals(size_t count, double value)
{
    double *reals = gc_workspace(count, sizeof *reals);
    for (size_t k = 0; value != 0 && k < count; k++)
        reals[k] = value;
    return reals;
}

void gc_free_pointer(void *address)
{
    void *pointer; /* copied, since the variable may be any type of pointer */
    memcpy(&pointer, address, sizeof pointer);
    free(pointer);
}

static void *adopt(struct gc_pool *pool, void *array)
{
    pool->array = reallocarray(pool->array, pool->count + 1, sizeof array);
    if (!pool->array)
        gc_out_of_memory();
    return pool->array[pool->count++] = array;
}

void *gc_pool_array(struct gc_pool *pool, size_t count, size_t size)
{
    return adopt(pool, gc_workspace(count, size));
}

double *gc_pool_reals(struct gc_pool *pool, size_t count, double value)
{
    return adopt(pool, gc_reals(count, value));
}

void gc_pool_clear(struct gc_pool *pool)
{
    while (pool->count > 0)
        free(pool->array[--pool->count]);
    free(pool->array);
    pool->array = NULL;
}
