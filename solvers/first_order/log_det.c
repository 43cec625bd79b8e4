#include "solvers/first_order/log_det.h"

#include <math.h>
#include <string.h>

/* Joins each entry to its mirror image, by way of the two tables, and lists them in table order. */
static void list_edges(struct gc_log_det *f, const struct gc_sparse *A)
{
    const struct gc_supernodal *plan = f->plan;
    GC_FREED uint32_t *original = gc_workspace(A->n, sizeof *original);
    double *lower = f->factor, *upper = f->X;
    for (uint32_t i = 0; i < A->n; i++) {
        original[plan->place[i]] = i;
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
            if (A->index[k] == i) {
                f->diagonal[i] = A->value[k];
                f->diagonal_slot[i] = plan->slot[k];
            } else {
                (plan->place[i] > plan->place[A->index[k]] ? lower : upper)[plan->slot[k]] =
                    A->value[k];
            }
        }
    }
    for (size_t q = 0, slot = 0; q < A->n; q++) {
        const size_t *start = plan->row_start + plan->supernode_of[q];
        for (size_t r = start[0]; r < start[1]; r++, slot++) {
            if (lower[slot] != 0 || upper[slot] != 0)
                f->edge[f->count++] = (struct gc_edge){original[plan->rows[r]], original[q], slot,
                                                       lower[slot] / 2, upper[slot] / 2};
        }
    }
}

struct gc_log_det gc_log_det_of(const struct gc_sparse *A, const struct gc_supernodal *plan)
{
    size_t n = A->n;
    struct gc_log_det f = {n, .plan = plan};
    f.edge =
        gc_pool_array(&f.pool, (size_t)fmin((double)A->start[n], plan->entries), sizeof *f.edge);
    f.diagonal = gc_pool_reals(&f.pool, n, 0);
    f.diagonal_slot = gc_pool_array(&f.pool, n, sizeof *f.diagonal_slot);
    f.root = gc_pool_reals(&f.pool, n, 0);
    f.inverse = gc_pool_reals(&f.pool, n, 0);
    f.weight = gc_pool_reals(&f.pool, n, 0);
    f.factor = gc_pool_reals(&f.pool, plan->table_size, 0);
    f.X = gc_pool_reals(&f.pool, plan->table_size, 0);
    list_edges(&f, A);
    return f;
}

void gc_log_det_clear(struct gc_log_det *f)
{
    gc_pool_clear(&f->pool);
}

double gc_log_det_value(struct gc_log_det *f, const double *point)
{
    memset(f->factor, 0, f->plan->table_size * sizeof *f->factor);
    f->shift = point[f->n];
    for (size_t i = 0; i < f->n; i++) {
        f->inverse[i] = 1 / (f->root[i] = exp(point[i]));
        f->factor[f->diagonal_slot[i]] = f->diagonal[i] + f->shift;
    }
    for (const struct gc_edge *e = f->edge; e < f->edge + f->count; e++)
        f->factor[e->slot] = gc_edge_part(f, e, 1);
    return -gc_supernodal_factor(f->plan, f->factor);
}

void gc_log_det_gradient(struct gc_log_det *f, double *gradient)
{
    memcpy(f->X, f->factor, f->plan->table_size * sizeof *f->X);
    gc_supernodal_invert(f->plan, f->X);
    memset(gradient, 0, (f->n + 1) * sizeof *gradient);
    for (const struct gc_edge *e = f->edge; e < f->edge + f->count; e++) {
        double term = 2 * gc_edge_part(f, e, -1) * f->X[e->slot];
        gradient[e->i] -= term;
        gradient[e->j] += term;
    }
    for (size_t i = 0; i < f->n; i++)
        gradient[f->n] -= f->weight[i] = f->X[f->diagonal_slot[i]];
}

struct gc_sparse gc_log_det_skew(const struct gc_log_det *f)
{
    struct gc_sparse K;
    gc_sparse_init(&K, f->n, 2 * f->count);
    size_t *next = K.start + 1;
    for (const struct gc_edge *e = f->edge; e < f->edge + f->count; e++) {
        next[e->i + 1]++;
        next[e->j + 1]++;
    }
    for (size_t i = 0; i < f->n; i++)
        next[i + 1] += next[i];
    for (const struct gc_edge *e = f->edge; e < f->edge + f->count; e++) {
        K.index[next[e->i]] = e->j;
        K.index[next[e->j]] = e->i;
        K.value[next[e->j]++] = -(K.value[next[e->i]++] = gc_edge_part(f, e, -1));
    }
    return K;
}
