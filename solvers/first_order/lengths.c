/*
 * Write row i of V as w_i times a unit vector, and let T be S with each entry multiplied by the
 * cosine of its two rows. Then (SVV')_ii = w_i (Tw)_i, so an eigenvector w of T with a negative
 * eigenvalue makes a witness. This passes slack across a long network at once.
 */
#include "solvers/first_order/repair.h"

#include "solvers/linalg/product.h"
#include "solvers/linalg/witness.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

#define SHIFT_SHARE 0.9 /* of the mean slack, at which that eigenvalue is sought */

enum { INVERSE_STEPS = 8 };

bool gc_repair_lengths(double *V, size_t rank, const struct gc_sparse *S, struct gc_lu *lu,
                       double slack)
{
    size_t n = S->n, count = S->start[n];
    GC_FREED double *length = gc_reals(3 * n, 0), *value = gc_reals(2 * count, 0);
    double *w = length + n, *pruned = w + n,
           shift = SHIFT_SHARE * slack / gc_row_products(length, V, V, n, rank);
    struct gc_sparse T = {n, S->start, S->index, value},
                     shifted = {n, S->start, S->index, value + count};
    for (size_t i = 0; i < n; i++)
        w[i] = length[i] = sqrt(length[i]);
    for (size_t i = 0; i < n; i++) {
        for (size_t k = S->start[i]; k < S->start[i + 1]; k++) {
            size_t j = S->index[k];
            double sizes = length[i] * length[j];
            double cosine = sizes > 0
                                ? cblas_ddot((int)rank, V + i * rank, 1, V + j * rank, 1) / sizes
                                : i == j;
            T.value[k] = S->value[k] * cosine;
            shifted.value[k] = T.value[k] + (i == j ? shift : 0);
        }
    }
    bool found = false, factored = gc_lu_factor(lu, &shifted);
    for (int step = 0; factored && !found && step < INVERSE_STEPS; step++) {
        gc_lu_iterate(lu, w);
        found = gc_witness_prune(memcpy(pruned, w, n * sizeof *w), &T);
    }
    for (size_t i = 0; found && i < n; i++)
        cblas_dscal((int)rank, length[i] > 0 ? pruned[i] / length[i] : 0, V + i * rank, 1);
    return found;
}
