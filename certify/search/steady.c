/*
 * A quick test that spares the search for a full matrix. On a motion that is constant, or that
 * alternates in discrete time, y = Kf for a real K, and all terms in P vanish. What is left of
 * `circle`, `popov` and `zames-falb` is (f - ly)' Lambda (f - Ly) > 0. So they pass only if
 * (I - LK)(I - lK)^-1 has a diagonal Gamma, and that search is far cheaper than theirs.
 */
#include "certify/search/steady.h"

#include "certify/search/instability/loop.h"
#include "formats/real.h"

#include <lapacke.h>
#include <math.h>

#define LARGEST_ENTRY 1e6 /* of K: with larger ones, rounding could decide the test */
enum { LEAST_ORDER = 48, MOST_ORDER = 2000, BYTES_PER_SQUARE = 100 };

/* I - SK by rows, for the slopes of g. The caller frees it. */
static double *new_difference(const struct gc_loop *loop, const struct gc_network *network,
                              const struct gc_vector *slopes)
{
    const struct gc_sparse *K = &loop->K;
    double *M = gc_reals(K->n * K->n, 0);
    GC_SCOPED(gc_vector) of_phi = {0};
    gc_vector_combine(&of_phi, slopes, gc_number_divide, &network->parameter[GC_GAIN]);
    for (size_t i = 0; i < K->n; i++) {
        double slope = gc_number_to_double(gc_vector_entry(&of_phi, i), 0);
        M[i * K->n + i] = 1;
        for (size_t k = K->start[i]; k < K->start[i + 1]; k++)
            M[i * K->n + K->index[k]] -= slope * K->value[k];
    }
    return M;
}

/* False if floating point cannot form it. */
static bool build_response(struct gc_matrix *out, const struct gc_loop *loop,
                           const struct gc_network *network)
{
    size_t n = loop->n;
    GC_SCOPED(gc_vector) low = {0}, high = {0};
    gc_network_slopes(&low, &high, network);
    GC_FREED double *T = new_difference(loop, network, &high);
    if (gc_number_sign(gc_vector_extreme(&low, 1)) || gc_number_sign(gc_vector_extreme(&low, -1))) {
        GC_FREED double *divisor = new_difference(loop, network, &low);
        GC_FREED lapack_int *pivots = gc_workspace(n, sizeof *pivots);
        if (LAPACKE_dgesv(LAPACK_COL_MAJOR, n, n, divisor, n, pivots, T, n)) /* on the transposes */
            return false;
    }
    gc_matrix_init(out, n);
    for (size_t i = 0; i < n; i++, gc_matrix_end_row(out)) {
        for (size_t j = 0; j < n; j++) {
            if (!isfinite(T[i * n + j]))
                return false;
            struct gc_number entry = gc_number_of_double(T[i * n + j]);
            gc_matrix_push(out, j, &entry);
        }
    }
    return true;
}

static bool has_no_gamma(const struct gc_search *search, const struct gc_loop *loop,
                         const struct gc_network *network)
{
    GC_SCOPED(gc_search) probe = {search->effort, search->limits, .probing = true};
    GC_SCOPED(gc_matrix) T = {0};
    GC_SCOPED(gc_proof) unused = {0};
    return gc_sparse_largest(&loop->K) < LARGEST_ENTRY && build_response(&T, loop, network) &&
           gc_search_diagonal(&probe, &unused, &T) == GC_REFUTED;
}

bool gc_fails_on_steady_motions(const struct gc_search *search, const struct gc_network *network)
{
    size_t n = network->W.rows;
    struct gc_reason unused;
    if (n < LEAST_ORDER || n > MOST_ORDER || (search->max_order && n > search->max_order) ||
        BYTES_PER_SQUARE * pow((double)n, 2) > search->effort.bytes ||
        (GC_BIT(network->model) & GC_LURE_SYSTEMS) ||
        !gc_condition_find("circle", network, &unused) ||
        !gc_condition_find("stability", network, &unused))
        return false;
    GC_SCOPED(gc_loop) loop = gc_loop_of(network);
    if (has_no_gamma(search, &loop, network))
        return true;
    if (!loop.discrete)
        return false;
    gc_loop_flip(&loop);
    return has_no_gamma(search, &loop, network);
}
