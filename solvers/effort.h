/* What a solver may spend: time, memory and threads. */
#ifndef GC_EFFORT_H
#define GC_EFFORT_H

#include <stdbool.h>
#include <stddef.h>

struct gc_effort {
    double deadline; /* on gc_clock; 0 for none */
    double bytes;    /* the most that one method may allocate */
    void (*progress)(void *data, const char *text);
    void *data;
};

double gc_clock(void);
bool gc_effort_expired(const struct gc_effort *effort);
void gc_effort_report(const struct gc_effort *effort, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The lower of `ulimit -v` and `-d` in bytes, or infinity; and the threads that fit in half of it.
 */
double gc_memory_cap(void);
int gc_threads_within_cap(void);

/* The bytes that this process can have: the least of the machine's, its cgroup's and its cap's. */
double gc_memory_available(void);

/* The threads of the linear algebra, for the whole process; at most those within the cap. */
void gc_set_threads(int threads);
int gc_threads(void);

/* Ends the process as undecided, through quick_exit. */
_Noreturn void gc_out_of_memory(void);

/* Ends the process as an error. A program may replace the report, a line on standard error. */
_Noreturn void gc_broken_build(const char *message);
extern void (*gc_report_broken_build)(const char *message);

/* Zeroed memory, never NULL: running out ends the process. */
void *gc_workspace(size_t count, size_t size) __attribute__((returns_nonnull));
double *gc_reals(size_t count, double value) __attribute__((returns_nonnull));

/* Declare a struct or pointers that are released at the end of their scope, as in other folders. */
#define GC_SCOPED(type) __attribute__((cleanup(type##_clear))) struct type
#ifndef GC_FREED
#define GC_FREED __attribute__((cleanup(gc_free_pointer)))
#endif
void gc_free_pointer(void *address);

/* Arrays like those above that are all freed at once, for a struct that holds many. */
struct gc_pool {
    size_t count;
    void **array;
};
void *gc_pool_array(struct gc_pool *pool, size_t count, size_t size);
double *gc_pool_reals(struct gc_pool *pool, size_t count, double value);
void gc_pool_clear(struct gc_pool *pool);

#endif
