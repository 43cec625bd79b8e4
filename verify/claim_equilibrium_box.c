/*
 * F near the centre of a box. A difference of phi is S times that of its arguments, for a mean S of
 * its derivatives. Their enclosures give |S - middle| <= spread, entry by entry. So a difference of
 * F is A + B middle C times that of x, up to a matrix that |B| spread |C| bounds.
 */
#include "claim_equilibria.h"

#include <stdlib.h>

enum { SHORT_BITS = 62 }; /* a number of so many bits needs no memory of its own */

void gc_state_box_clear(struct gc_state_box *box)
{
    gc_vector_clear(&box->centre);
    gc_vector_clear(&box->radius);
    free(box->exponent);
    box->exponent = NULL;
}

/* In some coordinate, the centres are further apart than the sum of the radii. */
bool gc_boxes_are_disjoint(struct gc_check *check, const struct gc_state_box *a,
                           const struct gc_state_box *b)
{
    GC_SCOPED(gc_number) gap = {0}, scratch = {0};
    struct gc_number minus_one = gc_number_of(true, 1, 0, 0);
    bool apart = false;
    for (size_t i = 0; i < a->centre.n && !check->over_limit; i++) {
        gc_number_set_zero(&gap);
        gc_add_product(check, &gap, &gc_one, &a->centre.at[i], &scratch);
        gc_add_product(check, &gap, &minus_one, &b->centre.at[i], &scratch);
        gc_number_abs(&gap);
        gc_add_product(check, &gap, &minus_one, &a->radius.at[i], &scratch);
        gc_add_product(check, &gap, &minus_one, &b->radius.at[i], &scratch);
        apart |= gc_number_sign(&gap) > 0;
    }
    return apart && !check->over_limit;
}

void gc_linearisation_clear(struct gc_linearisation *linear)
{
    free(linear->entry);
    gc_number_clear(&linear->delta);
    gc_number_clear(&linear->epsilon);
    *linear = (struct gc_linearisation){0};
}

/* The products of n x n tables take 3n^3, and the words of seven are kept. */
bool gc_afford_equilibrium(struct gc_check *check, const struct gc_network *net)
{
    uint64_t n = gc_state_length(net);
    return gc_afford(check, n * n, 3 * n) && gc_afford_table(check, n * n, 7 * sizeof(int64_t));
}

static struct gc_vector zeros(size_t n)
{
    return (struct gc_vector){n, gc_allocate(n, sizeof(struct gc_number))};
}

/* sum += A x. */
static void add_image(struct gc_check *check, struct gc_vector *sum, const struct gc_matrix *A,
                      const struct gc_vector *x)
{
    GC_SCOPED(gc_number) scratch = {0};
    for (size_t i = 0; i < A->rows && !check->over_limit; i++) {
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++)
            gc_add_product(check, &sum->at[i], &A->value[k], &x->at[A->index[k]], &scratch);
    }
}

/* Replaces x >= 0 with an upper bound on |A| x, or on |A|' x. */
static void bound_image(struct gc_check *check, struct gc_vector *x, const struct gc_matrix *A,
                        bool transposed)
{
    struct gc_vector sum = zeros(transposed ? A->columns : A->rows);
    GC_SCOPED(gc_number) size = {0}, scratch = {0};
    for (size_t i = 0; i < A->rows && !check->over_limit; i++) {
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
            size_t from = transposed ? i : A->index[k], to = transposed ? A->index[k] : i;
            gc_number_copy(&size, &A->value[k]);
            gc_number_abs(&size);
            gc_add_product(check, &sum.at[to], &size, &x->at[from], &scratch);
        }
    }
    for (size_t i = 0; i < sum.n && !check->over_limit; i++)
        gc_round_towards(&(struct gc_precision){check, SHORT_BITS}, &sum.at[i], 1);
    gc_vector_clear(x);
    *x = sum;
}

/* out = middle +- spread. */
static void widen(const struct gc_precision *p, struct gc_intervals *out,
                  const struct gc_vector *middle, const struct gc_vector *spread)
{
    GC_SCOPED(gc_interval) error = {0};
    *out = gc_intervals_new(middle->n);
    for (size_t i = 0; i < out->n && !p->check->over_limit; i++) {
        gc_interval_copy(&error, GC_POINT(&spread->at[i]));
        gc_number_negate(&error.low);
        gc_interval_add(p, &out->at[i], GC_POINT(&middle->at[i]), &error);
    }
}

/* x lies within middle +- spread, where the middle has so many bits. */
static void split(const struct gc_precision *p, struct gc_number *middle, struct gc_number *spread,
                  const struct gc_interval *x, long bits)
{
    struct gc_number half = gc_number_of(false, 1, -1, 0);
    GC_SCOPED(gc_interval) rest = {0};
    gc_interval_add(p, &rest, GC_POINT(&x->low), GC_POINT(&x->high));
    gc_number_multiply(middle, &rest.low, &half);
    gc_round_towards(&(struct gc_precision){p->check, bits}, middle, -1);
    gc_interval_subtract(p, &rest, x, GC_POINT(middle));
    gc_interval_magnitude(spread, &rest);
    gc_round_towards(&(struct gc_precision){p->check, SHORT_BITS}, spread, 1);
}

/* out = Cx + q. */
static void arguments_at(struct gc_check *check, struct gc_vector *out,
                         const struct gc_system *system, const struct gc_vector *x)
{
    gc_vector_copy(out, &system->q);
    add_image(check, out, &system->C, x);
}

/* The imbalance at x, where the arguments are y. */
static void imbalance_at(const struct gc_precision *p, struct gc_intervals *out,
                         const struct gc_system *system, const struct gc_vector *x,
                         const struct gc_vector *y)
{
    size_t N = system->network->W.rows;
    GC_SCOPED(gc_unit) unit = {0};
    GC_SCOPED(gc_vector) middle = zeros(system->B.columns), spread = zeros(middle.n), sum = {0};
    for (size_t i = 0; i < N && !p->check->over_limit; i++) {
        for (size_t k = i; k < y->n; k += N)
            gc_interval_copy(&unit.argument[k / N], GC_POINT(&y->at[k]));
        gc_enclose_unit(p, &unit, system->network, i, false);
        for (size_t o = i; o < middle.n; o += N)
            split(p, &middle.at[o], &spread.at[o], &unit.result[o / N], p->bits);
    }
    gc_vector_copy(&sum, &system->r);
    add_image(p->check, &sum, &system->A, x);
    add_image(p->check, &sum, &system->B, &middle);
    if (system->discrete && !p->check->over_limit)
        gc_vector_combine(&sum, &sum, gc_number_difference, x);
    bound_image(p->check, &spread, &system->B, false);
    widen(p, out, &sum, &spread);
}

void gc_enclose_imbalance(const struct gc_precision *p, struct gc_intervals *out,
                          const struct gc_system *system, const struct gc_vector *x)
{
    GC_SCOPED(gc_vector) y = {0};
    arguments_at(p->check, &y, system, x);
    imbalance_at(p, out, system, x, &y);
}

/* On the box, the arguments lie within y +- reach. */
static void arguments_on(struct gc_check *check, struct gc_vector *y, struct gc_vector *reach,
                         const struct gc_system *system, const struct gc_state_box *box)
{
    arguments_at(check, y, system, &box->centre);
    gc_vector_copy(reach, &box->radius);
    bound_image(check, reach, &system->C, false);
}

void gc_enclose_arguments(const struct gc_precision *p, struct gc_intervals *out,
                          const struct gc_system *system, const struct gc_state_box *box)
{
    GC_SCOPED(gc_vector) y = {0}, reach = {0};
    arguments_on(p->check, &y, &reach, system, box);
    widen(p, out, &y, &reach);
}

/* The derivative of phi on the arguments y, as middle +- spread. */
static void enclose_derivative(const struct gc_precision *p, struct gc_matrix *middle,
                               struct gc_matrix *spread, const struct gc_system *system,
                               const struct gc_intervals *y)
{
    size_t N = system->network->W.rows, arguments = y->n / N, results = system->B.columns;
    GC_SCOPED(gc_unit) unit = {0};
    GC_SCOPED(gc_vector) middles = zeros(results * arguments), spreads = zeros(middles.n);
    for (size_t i = 0; i < N && !p->check->over_limit; i++) {
        for (size_t k = 0; k < arguments; k++)
            gc_interval_copy(&unit.argument[k], &y->at[k * N + i]);
        gc_enclose_unit(p, &unit, system->network, i, true);
        for (size_t o = i; o < results; o += N) {
            for (size_t k = 0, at = o * arguments; k < arguments; k++, at++)
                split(p, &middles.at[at], &spreads.at[at], &unit.slope[o / N][k], SHORT_BITS);
        }
    }
    gc_matrix_init(middle, y->n);
    gc_matrix_init(spread, y->n);
    for (size_t o = 0; o < results; o++) {
        for (size_t k = 0; k < arguments; k++) {
            gc_matrix_push(middle, k * N + o % N, &middles.at[o * arguments + k]);
            gc_matrix_push(spread, k * N + o % N, &spreads.at[o * arguments + k]);
        }
        gc_matrix_end_row(middle);
        gc_matrix_end_row(spread);
    }
}

/* row += factor times row i of A. */
static void add_row(struct gc_check *check, struct gc_vector *row, const struct gc_number *factor,
                    const struct gc_matrix *A, size_t i, struct gc_number *scratch)
{
    for (size_t k = A->start[i]; k < A->start[i + 1]; k++)
        gc_add_product(check, &row->at[A->index[k]], factor, &A->value[k], scratch);
}

/* Row i of A + B S C. */
static void jacobian_row(struct gc_check *check, struct gc_vector *row,
                         const struct gc_system *system, const struct gc_matrix *S, size_t i)
{
    const struct gc_matrix *B = &system->B;
    GC_SCOPED(gc_number) factor = {0}, scratch = {0};
    for (size_t j = 0; j < row->n; j++)
        gc_number_set_zero(&row->at[j]);
    add_row(check, row, &gc_one, &system->A, i, &scratch);
    for (size_t k = B->start[i]; k < B->start[i + 1] && !check->over_limit; k++) {
        for (size_t l = S->start[B->index[k]]; l < S->start[B->index[k] + 1]; l++) {
            gc_number_set_zero(&factor);
            gc_add_product(check, &factor, &B->value[k], &S->value[l], &scratch);
            add_row(check, row, &factor, &system->C, S->index[l], &scratch);
        }
    }
}

/*
 * Rounds down A + B S C, in the coordinates z, to multiples of 2^-shift. Each row first gets the
 * greatest shift that it allows; a floor of a floor is a floor.
 */
static void round_jacobian(struct gc_check *check, struct gc_linearisation *out,
                           const struct gc_system *system, const struct gc_matrix *S,
                           const long *exponent)
{
    enum { MOST_SHIFT = 1024, LOG2_ERROR = 2 };
    size_t n = out->n;
    long bits = __builtin_clzll(n) - 1 - LOG2_ERROR, *shifts = gc_allocate(n, sizeof *shifts);
    GC_SCOPED(gc_vector) row = zeros(n);
    GC_SCOPED(gc_integers) z = gc_integers_new(1);
    out->entry = gc_allocate(n * n, sizeof *out->entry);
    out->shift = MOST_SHIFT;
    for (size_t i = 0; i < n && !check->over_limit; i++) {
        jacobian_row(check, &row, system, S, i);
        shifts[i] = out->shift;
        for (size_t j = 0; j < n; j++) {
            long room = bits - (gc_number_log2(&row.at[j]) + exponent[j] - exponent[i]);
            if (gc_number_sign(&row.at[j]) != 0 && room < shifts[i])
                shifts[i] = room;
        }
        for (size_t j = 0; j < n && !check->over_limit; j++) {
            gc_number_floor(*z.at, &row.at[j], shifts[i] + exponent[j] - exponent[i]);
            out->entry[j * n + i] = mpz_get_si(*z.at);
        }
        out->shift = shifts[i];
    }
    for (size_t k = 0; k < n * n && !check->over_limit; k++) {
        long excess = shifts[k % n] - out->shift;
        out->entry[k] >>= excess < 63 ? excess : 63;
    }
    free(shifts);
}

/*
 * The greatest row or column sum of |B| spread |C| in the coordinates z, which bounds its norm. The
 * rounding of J adds less than 2^-shift to each entry. `rows` is |C| radius, and is overwritten.
 */
static void bound_delta(struct gc_check *check, struct gc_linearisation *out,
                        const struct gc_system *system, const struct gc_matrix *spread,
                        const struct gc_vector *radius, struct gc_vector *rows)
{
    GC_SCOPED(gc_vector) columns = {0};
    bound_image(check, rows, spread, false);
    bound_image(check, rows, &system->B, false);
    gc_vector_combine(&columns, &gc_ones, gc_number_divide, radius);
    bound_image(check, &columns, &system->B, true);
    bound_image(check, &columns, spread, true);
    bound_image(check, &columns, &system->C, true);
    if (check->over_limit)
        return;
    gc_vector_combine(rows, rows, gc_number_divide, radius);
    gc_vector_combine(&columns, &columns, gc_number_multiply, radius);
    gc_vector_push(rows, gc_vector_extreme(&columns, 1));
    struct gc_number rounding = gc_number_of(false, out->n, (int)-out->shift, 0);
    gc_number_copy(&out->delta, gc_vector_extreme(rows, 1));
    gc_add_product(check, &out->delta, &gc_one, &rounding, &columns.at[0]);
}

/* The sum of the sizes of the entries is at least the Euclidean norm. */
static void bound_epsilon(struct gc_check *check, struct gc_number *out,
                          const struct gc_intervals *imbalance, const long *exponent)
{
    GC_SCOPED(gc_number) size = {0}, scratch = {0};
    for (size_t i = 0; i < imbalance->n; i++) {
        struct gc_number inverse = gc_number_of(false, 1, (int)-exponent[i], 0);
        gc_interval_magnitude(&size, &imbalance->at[i]);
        gc_add_product(check, out, &size, &inverse, &scratch);
    }
}

bool gc_linearise(const struct gc_precision *p, struct gc_linearisation *out,
                  const struct gc_system *system, const struct gc_state_box *box)
{
    GC_SCOPED(gc_vector) y = {0}, reach = {0};
    GC_SCOPED(gc_intervals) imbalance = {0}, arguments = {0};
    GC_SCOPED(gc_matrix) middle = {0}, spread = {0};
    *out = (struct gc_linearisation){box->centre.n, system->discrete};
    arguments_on(p->check, &y, &reach, system, box);
    imbalance_at(p, &imbalance, system, &box->centre, &y);
    bound_epsilon(p->check, &out->epsilon, &imbalance, box->exponent);
    widen(p, &arguments, &y, &reach);
    enclose_derivative(p, &middle, &spread, system, &arguments);
    round_jacobian(p->check, out, system, &middle, box->exponent);
    bound_delta(p->check, out, system, &spread, &box->radius, &reach);
    return !p->check->over_limit;
}
