#include "solvers/effort.h"

#include <cblas.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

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

double gc_memory_available(void)
{
    double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE), group;
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        bytes = fmin(bytes, (double)limit.rlim_cur);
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
    openblas_set_num_threads(threads);
}

int gc_threads(void)
{
    return openblas_get_num_threads();
}

void *gc_workspace(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory) {
        fputs("undecided: the search ran out of memory\n", stderr);
        _Exit(3);
    }
    return memory;
}

double *gc_reals(size_t count, double value)
{
    double *reals = gc_workspace(count, sizeof *reals);
    for (size_t k = 0; value != 0 && k < count; k++)
        reals[k] = value;
    return reals;
}
