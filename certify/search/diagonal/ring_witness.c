/*
 * Witnesses that spread evenly over a whole component, as on rings and averaging networks.
 * Iterative searches are slowest on these, and they can be written down directly.
 */
#include "certify/search/diagonal/diagonal.h"

#include <cblas.h>
#include <math.h>

enum {
    MAX_DEGREE = 20,    /* entries a row, on average, of a network that may be a ring */
    MAX_PRODUCTS = 200, /* a row, in a factor that is cheap to repeat */
    BISECTIONS = 44,    /* the bits to which the lowest eigenvalue is located */
    INVERSE_STEPS = 4,  /* of inverse iteration from there */
};

static bool vector_refutes(const struct gc_scaled_component *component, const struct gc_vector *v,
                           bool transposed)
{
    gc_proof_add_vector(component->out, component->n, NULL, v, NULL);
    component->out->transposed = transposed;
    return gc_keep_candidate(component);
}

static bool first_sum_is_zero(const struct gc_matrix *B, bool of_column)
{
    GC_SCOPED(gc_number) sum = {0};
    for (size_t k = 0; k < B->rows; k++)
        gc_number_add(&sum, of_column ? gc_matrix_entry(B, k, 0) : gc_matrix_entry(B, 0, k));
    return gc_number_sign(&sum) == 0;
}

/*
 * In discrete time each neuron has two rows, and the first is b_ii v_i + b_ij v_j. So v is 1 on the
 * second half of the rows, and follows on the first. False if the last row of Bv is not 0.
 */
static bool doubled_ones(struct gc_vector *v, const struct gc_matrix *B)
{
    size_t last = B->rows - 1;
    for (size_t i = 0; i < B->rows / 2; i++) {
        const struct gc_number *row = B->value + B->start[i];
        if (B->start[i + 1] != B->start[i] + 2 || B->index[B->start[i]] != i)
            return false;
        gc_number_divide(&v->at[i], &row[1], &row[0]);
        gc_number_negate(&v->at[i]);
    }
    GC_SCOPED(gc_number) sum = {0}, term = {0};
    for (size_t k = B->start[last]; k < B->start[last + 1]; k++) {
        gc_number_multiply(&term, &B->value[k], &v->at[B->index[k]]);
        gc_number_add(&sum, &term);
    }
    return gc_number_sign(&sum) == 0;
}

/* Bv = 0 for v = 1 if W is stochastic, and for the tree's v on a ring of loop gain 1. */
bool gc_refute_by_null_vector(struct gc_scaled_component *component)
{
    const struct gc_matrix *B = component->B;
    GC_SCOPED(gc_vector) v = gc_vector_filled(B->rows, &gc_one);
    return (first_sum_is_zero(B, false) && vector_refutes(component, &v, false)) ||
           (first_sum_is_zero(B, true) && vector_refutes(component, &v, true)) ||
           (doubled_ones(&v, B) && vector_refutes(component, &v, false)) ||
           (B->nonzeros == 2 * B->rows && gc_tree_vector(&v, B) &&
            vector_refutes(component, &v, false));
}

/*
 * If Az = lz, then X = Re(z z*) has (AX)_ii = |z_i|^2 Re l. Where A is normal, as a balanced ring
 * is, the leftmost z is v + iw, for the lowest eigenvector v of sym(A) and w along Av - v Re l.
 */
bool gc_refute_by_rotation(struct gc_scaled_component *component)
{
    bool sparse = component->B->nonzeros < MAX_DEGREE * component->n;
    struct gc_cholesky *c = sparse ? gc_scaled_cholesky(component) : NULL;
    double low = 0, high = 1; /* shifts at which the factor fails, and succeeds */
    if (!c || c->products > MAX_PRODUCTS * (double)component->n ||
        gc_cholesky_factor(c, &component->A, NULL, low) ||
        !gc_cholesky_factor(c, &component->A, NULL, high))
        return false;
    for (int k = 0; k < BISECTIONS; k++) {
        double middle = (low + high) / 2;
        *(gc_cholesky_factor(c, &component->A, NULL, middle) ? &high : &low) = middle;
    }
    if (!gc_cholesky_factor(c, &component->A, NULL, high))
        return false;
    int n = (int)component->n;
    GC_FREED double *v = gc_reals(2 * component->n, 0);
    double *w = v + n;
    gc_cholesky_least(c, v, INVERSE_STEPS);
    cblas_dscal(n, 1 / cblas_dnrm2(n, v, 1), v, 1);
    gc_sparse_multiply(w, &component->A, v, 1);
    cblas_daxpy(n, -cblas_ddot(n, v, 1, w, 1), v, 1, w, 1);
    cblas_dscal(n, 1 / cblas_dnrm2(n, w, 1), w, 1);
    return gc_accept_witness(component, v, 2);
}
