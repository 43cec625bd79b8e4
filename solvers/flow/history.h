/* The recent past of a trajectory, for an equation with a delay. */
#ifndef GC_HISTORY_H
#define GC_HISTORY_H

#include <stddef.h>

struct gc_history {
    size_t n, count;
    size_t first; /* the moments before it are forgotten */
    struct gc_moment {
        double t, *x, *velocity;
    } * at;
    size_t capacity;
};

/* Appends a moment, and returns it for the caller to fill. Nothing before `oldest` is asked again.
 */
struct gc_moment *gc_history_add(struct gc_history *history, double t, double oldest);
/* Cubic between two moments, and constant outside them. */
void gc_history_at(double *out, const struct gc_history *history, double t);
void gc_history_clear(struct gc_history *history);

#endif
