/*
 * On the boundary every witness is singular, and rounding its entries would spoil it. Its range has
 * one basis in reduced echelon form, though, and continued fractions recognise that if it is
 * rational. How long the fractions are depends on the scale of each row, so two frames are tried:
 * the user's, and one that no diagonal similarity changes.
 */
#include "certify/search/boundary/multiprecision.h"

#include <assert.h>
#include <math.h>

#define MAX_WASTED 1e9 /* half the limit of one elimination, so that a hopeless one runs once */
#define SLOW_WORK 1e6  /* exact work that a range recognised by accident does not take to fail */

enum {
    LEAST_GAP = 10, /* the fall between two pivots, in bits, that may mark the rank */
    EVIDENCE = 4,   /* the bits by which a convergent must beat those that any number has */
    GUARD_BITS = 64,
};

/* X = R X_PP R' + E, where row pivot[k] of R is the k-th unit vector and E >= 0 is 0 on P. */
struct echelon {
    size_t n, rank, width; /* R is n by rank, in rows of `width` */
    size_t pivot[GC_MAX_RECOVERED_RANK];
    mpf_t *X, *R, *left, *scratch; /* left is the diagonal of E */
};

/* One of B and B', with the factors that take a vector for A to one for it, and into a frame. */
struct side {
    const struct gc_scaled_component *component;
    const struct gc_matrix *B;
    mpf_t *scale;
    struct gc_vector frames[2];
    struct gc_tally *tally;
};

/*
 * If the exact equations for a range were slow to fail, that range was the true one and holds no
 * short witness. Other frames and ranks would only recognise it again, so they are skipped.
 */
static bool worth_trying(const struct side *side)
{
    return side->tally->work < SLOW_WORK && gc_tally_allows(side->tally);
}

/* The row with the largest diagonal entry of E. */
static size_t next_pivot(const struct echelon *e)
{
    size_t p = 0;
    for (size_t i = 1; i < e->n; i++)
        p = mpf_cmp(e->left[i], e->left[p]) > 0 ? i : p;
    return p;
}

static void add_pivot(struct echelon *e, size_t p)
{
    size_t n = e->n, r = e->rank;
    assert(r < e->width);
    mpf_t *pivot = e->scratch + 1, *known = e->scratch + 2, *old = known + e->width;
    mpf_set(*pivot, e->left[p]);
    for (size_t k = 0; k < r; k++) {
        mpf_set(known[k], e->X[e->pivot[k] * n + p]);
        mpf_set(old[k], e->R[p * e->width + k]);
    }
    for (size_t i = 0; i < n; i++) {
        mpf_t *row = e->R + i * e->width;
        gc_floats_dot(row[r], row, known, r, *e->scratch);
        mpf_sub(*e->scratch, e->X[i * n + p], row[r]);
        mpf_div(row[r], *e->scratch, *pivot);
        mpf_mul(*e->scratch, *e->scratch, row[r]);
        mpf_sub(e->left[i], e->left[i], *e->scratch);
        for (size_t k = 0; k < r; k++) {
            mpf_mul(*e->scratch, row[r], old[k]);
            mpf_sub(row[k], row[k], *e->scratch);
        }
    }
    e->pivot[e->rank++] = p;
}

/*
 * The first convergent p/q of x that is within 2^error of it. Any number has one with q^2 near
 * 2^-error, so only a much shorter one is taken for the truth. x is overwritten.
 */
static bool recognise(mpq_ptr out, mpf_t *x, double error, mpf_t *whole)
{
    GC_SCOPED(gc_integers) room = gc_integers_new(3);
    mpz_ptr a = room.at[0], p = room.at[1], q = room.at[2]; /* p/q is the convergent before `out` */
    mpz_set_ui(mpq_numref(out), 1);
    mpz_set_ui(mpq_denref(out), 0);
    mpz_set_ui(q, 1);
    bool found = false;
    for (double distance = 0;;) { /* log2 |q x - p|, the product of the remainders */
        mpz_set_f(a, *x);
        mpz_addmul(p, a, mpq_numref(out));
        mpz_addmul(q, a, mpq_denref(out));
        mpz_swap(p, mpq_numref(out));
        mpz_swap(q, mpq_denref(out));
        mpf_set_z(*whole, a);
        mpf_sub(*x, *x, *whole);
        distance += gc_floats_size(x, 1);
        double length = (double)mpz_sizeinbase(mpq_denref(out), 2) - 1;
        if (2 * length + error > -EVIDENCE || (found = distance - length < error))
            break;
        mpf_ui_div(*x, 1, *x);
    }
    mpq_canonicalize(out);
    return found;
}

/* U = R in the coordinates of B, if each entry of R, good to `bits`, is short in this frame. */
static bool recognise_basis(struct gc_vector *U, const struct echelon *e, const struct side *side,
                            const struct gc_vector *frame, double bits)
{
    mpf_t *x = e->scratch, *factor = x + 1, *whole = x + 2;
    GC_SCOPED(gc_number) unit = {0}, entry = {0};
    mpq_t q;
    mpq_init(q);
    bool found = true;
    gc_vector_clear(U);
    for (size_t m = 0; found && m < e->n * e->rank; m++) {
        size_t i = m / e->rank, p = e->pivot[m % e->rank];
        mpf_t *value = e->R + i * e->width + m % e->rank;
        gc_number_clear(&entry);
        if (gc_floats_size(value, 1) > -bits) {
            gc_number_divide(&unit, gc_vector_entry(frame, i), gc_vector_entry(frame, p));
            gc_float_of_number(*factor, &unit);
            mpf_mul(*factor, *factor, side->scale[p]);
            mpf_div(*factor, side->scale[i], *factor);
            mpf_mul(*x, *value, *factor);
            found = recognise(q, x, gc_floats_size(factor, 1) - bits, whole);
            gc_number_set(&entry, q, 0, 0);
            gc_number_multiply(&entry, &entry, &unit);
        }
        gc_vector_push(U, &entry);
    }
    mpq_clear(q);
    return found;
}

/* X_PP in the coordinates of B. */
static struct gc_vector guess_weights(const struct echelon *e, const struct side *side)
{
    struct gc_vector S = gc_vector_filled(e->rank * e->rank, &gc_zero);
    for (size_t m = 0; m < S.n; m++) {
        size_t i = e->pivot[m / e->rank], j = e->pivot[m % e->rank];
        mpf_mul(*e->scratch, e->X[i * e->n + j], side->scale[i]);
        mpf_mul(*e->scratch, *e->scratch, side->scale[j]);
        gc_number_of_float(&S.at[m], *e->scratch);
    }
    return S;
}

/*
 * R is good to about `gap` bits at best, and to half as many or fewer off the central path. So it
 * is recognised with ever smaller shares of them.
 */
static bool refute_at_gap(const struct echelon *e, const struct side *side, double gap)
{
    static const double shares[] = {0.9, 0.75, 0.6, 0.45, 0.3, 0.2};
    GC_SCOPED(gc_vector) U = {0};
    for (size_t f = 0; f < GC_COUNT(side->frames) && worth_trying(side); f++) {
        for (size_t k = 0; k < GC_COUNT(shares); k++) {
            if (!recognise_basis(&U, e, side, &side->frames[f], shares[k] * gap))
                continue;
            GC_SCOPED(gc_vector) S = guess_weights(e, side);
            if (gc_refute_in_range(side->component->search, side->tally, side->component->out,
                                   side->B, &U, &S, e->rank))
                return true;
            break;
        }
    }
    return false;
}

/* Eliminates X by its largest pivots, and takes each steep fall in them for the end of its rank. */
static bool refute_side(const struct side *side, mpf_t *X, long bits)
{
    size_t n = side->B->rows, width = n < GC_MAX_RECOVERED_RANK ? n : GC_MAX_RECOVERED_RANK;
    GC_SCOPED(gc_floats) floats = {bits + GUARD_BITS};
    struct echelon e = {n, .width = width, .X = X, .R = gc_floats_add(&floats, n * width)};
    e.left = gc_floats_add(&floats, n);
    e.scratch = gc_floats_add(&floats, 2 * width + 2);
    for (size_t i = 0; i < n; i++)
        mpf_set(e.left[i], X[i * (n + 1)]);
    size_t p = next_pivot(&e);
    double size = gc_floats_size(e.left + p, 1), noise = size - (double)bits;
    while (size > noise && e.rank + 1 < width && worth_trying(side)) {
        add_pivot(&e, p);
        p = next_pivot(&e);
        double next = mpf_sgn(e.left[p]) > 0 ? fmax(gc_floats_size(e.left + p, 1), noise) : noise;
        if (size - next >= LEAST_GAP && refute_at_gap(&e, side, size - next))
            return true;
        size = next;
    }
    return false;
}

/* A witness X for A and a multiplier G with sym(GA) X = 0 give the witness G X G for A'. */
bool gc_recover_witness(const struct gc_scaled_component *component, mpf_t *X, mpf_t *g, long bits)
{
    if (component->search->wasted > MAX_WASTED)
        return false;
    GC_SCOPED(gc_matrix) transpose = gc_transposed(component->B);
    GC_SCOPED(gc_floats) floats = {bits + GUARD_BITS};
    struct gc_tally tally = {&component->search->effort};
    for (int transposed = 0; transposed < 2; transposed++) {
        const struct gc_matrix *B = transposed ? &transpose : component->B;
        GC_SCOPED(gc_vector) tree = {0};
        gc_tree_vector(&tree, B);
        struct side side = {
            component, B, gc_floats_add(&floats, component->n), {gc_ones, tree}, &tally};
        bool usable = true;
        for (size_t i = 0; i < component->n; i++) {
            struct gc_number scale =
                gc_scale_entry(transposed ? &component->row : &component->column, i);
            gc_float_of_number(side.scale[i], &scale);
            if (transposed)
                mpf_mul(side.scale[i], side.scale[i], g[i]);
            usable = usable && mpf_sgn(side.scale[i]) > 0;
        }
        if (usable && refute_side(&side, X, bits)) {
            component->out->transposed = transposed;
            return true;
        }
    }
    component->search->wasted += tally.work;
    return false;
}
