#include "solvers/linalg/balance.h"

#include <math.h>
#include <string.h>

#define SETTLED 2e-3   /* Osborne's iteration ends once no log g_i moves by more, */
#define MAX_VISITS 2e7 /* or after about so many visits to entries */
#define DAMPING 0.4    /* its full step, 1/2, would oscillate when all rows take it at once */
#define MAX_G 1e100
#define TIE 1e-6           /* in bits: a norm this close to the best counts as no worse */
#define ROUNDING 1e-12     /* of a sum of logarithms */
#define LEAST_SQUARE 1e-20 /* is added to each row and column, so that their ratio stays finite */

/* Entries above 2^MAX_BITS are evened out by their logarithms, in at most so many sweeps. */
enum { MAX_BITS = 40, LOG_SWEEPS = 300, SMALL_ORDER = 100 };

/*
 * Along a breadth-first tree, gives two-way edges one size and one-way edges the size 2^level.
 * Returns whether there were any of the latter.
 */
static bool balance_tree(double *x, const struct gc_sparse *logs, double level)
{
    GC_FREED uint32_t *queue = gc_workspace(logs->n, sizeof *queue);
    GC_FREED bool *seen = gc_workspace(logs->n, sizeof *seen);
    bool one_way = false;
    seen[0] = true;
    x[0] = 0;
    for (size_t head = 0, count = 1; head < count && count < logs->n; head++) {
        size_t i = queue[head];
        for (size_t k = logs->start[i]; k < logs->start[i + 1]; k++) {
            size_t j = logs->index[k];
            if (seen[j])
                continue;
            size_t back = gc_sparse_find(logs, j, i);
            x[j] = x[i] + (back == SIZE_MAX ? logs->value[k] - level
                                            : (logs->value[k] - logs->value[back]) / 2);
            one_way = one_way || back == SIZE_MAX;
            seen[j] = true;
            queue[count++] = (uint32_t)j;
        }
    }
    return one_way;
}

/* The logarithms of the entries off the diagonal, after the similarity x. */
struct sizes {
    double mean, largest, norm;
};

static struct sizes measure(const struct gc_sparse *logs, const double *x)
{
    double sum = 0, count = 0, largest = -INFINITY, squares = 0; /* in units of the largest */
    for (size_t i = 0; i < logs->n; i++) {
        for (size_t k = logs->start[i]; k < logs->start[i + 1]; k++) {
            if (logs->index[k] == i)
                continue;
            double size = logs->value[k] + x[i] - x[logs->index[k]];
            if (size > largest) {
                squares *= exp2(2 * (largest - size));
                largest = size;
            }
            squares += exp2f((float)(2 * (size - largest)));
            sum += size;
            count++;
        }
    }
    return (struct sizes){sum / count, largest, largest + log2(squares) / 2};
}

/* Moves each row's largest entry towards its column's, until doubles can hold all their squares. */
static void balance_largest(double *x, const struct gc_sparse *logs)
{
    GC_FREED double *row = gc_reals(2 * logs->n, 0);
    double *column = row + logs->n, largest = INFINITY;
    for (int sweep = 0; sweep < LOG_SWEEPS && largest > MAX_BITS; sweep++) {
        for (size_t i = 0; i < 2 * logs->n; i++)
            row[i] = -INFINITY;
        for (size_t i = 0; i < logs->n; i++) {
            for (size_t k = logs->start[i]; k < logs->start[i + 1]; k++) {
                size_t j = logs->index[k];
                double size = j == i ? -INFINITY : logs->value[k] + x[i] - x[j];
                row[i] = size > row[i] ? size : row[i];
                column[j] = size > column[j] ? size : column[j];
            }
        }
        largest = -INFINITY;
        for (size_t i = 0; i < logs->n; i++) {
            x[i] += (column[i] - row[i]) / 3;
            largest = fmax(largest, row[i]);
        }
    }
}

/* Whether the entries are moderate, and each row has the product of its column, as in symmetry. */
static bool is_balanced(const struct gc_sparse *logs)
{
    GC_FREED double *excess = gc_reals(logs->n, 0);
    bool balanced = true;
    for (size_t i = 0; i < logs->n; i++) {
        for (size_t k = logs->start[i]; k < logs->start[i + 1]; k++) {
            excess[i] += logs->value[k];
            excess[logs->index[k]] -= logs->value[k];
            balanced = balanced && logs->value[k] < 1;
        }
    }
    for (size_t i = 0; balanced && i < logs->n; i++)
        balanced = fabs(excess[i]) < ROUNDING;
    return balanced;
}

void gc_balance_logs(double *x, const struct gc_sparse *logs)
{
    memset(x, 0, logs->n * sizeof *x);
    if (is_balanced(logs))
        return;
    GC_FREED double *tree = gc_reals(logs->n, 0);
    struct sizes best = measure(logs, x);
    /* A second pass, at the mean size that the first leaves, spreads a ring's loop gain evenly. */
    double level = 0;
    for (int pass = 0, passes = 1; pass < passes; pass++) {
        if (balance_tree(tree, logs, level) && (logs->n <= SMALL_ORDER || !gc_sparse_is_full(logs)))
            passes = 2;
        struct sizes sizes = measure(logs, tree);
        level = sizes.mean;
        if (sizes.norm < best.norm + TIE) {
            best = sizes;
            memcpy(x, tree, logs->n * sizeof *x);
        }
    }
    if (best.largest > MAX_BITS)
        balance_largest(x, logs);
}

void gc_balance(double *g, const struct gc_sparse *A)
{
    size_t n = A->n, sweeps = 10 + (size_t)MAX_VISITS / (A->start[n] + 10000);
    GC_FREED double *row = gc_reals(3 * n, 0);
    double *column = row + n, *inverse = column + n, step = INFINITY;
    for (size_t i = 0; i < n; i++)
        g[i] = inverse[i] = 1;
    for (size_t sweep = 0; sweep < sweeps && step > SETTLED; sweep++) {
        memset(row, 0, 2 * n * sizeof *row);
        for (size_t i = 0; i < n; i++) {
            double sum = 0;
            for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
                size_t j = A->index[k];
                double square = j == i ? 0 : A->value[k] * A->value[k] * (g[i] * inverse[j]);
                sum += square;
                column[j] += square;
            }
            row[i] = sum;
        }
        step = 0;
        for (size_t i = 0; i < n; i++) {
            double change = DAMPING * log((column[i] + LEAST_SQUARE) / (row[i] + LEAST_SQUARE));
            change = isfinite(change) ? change : 0;
            g[i] = fmin(fmax(g[i] * exp(change), 1 / MAX_G), MAX_G);
            inverse[i] = 1 / g[i];
            step = fmax(step, fabs(change));
        }
    }
}
